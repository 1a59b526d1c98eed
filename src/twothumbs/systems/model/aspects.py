"""Turn decisions on several questions into each aspect's answers."""

from dataclasses import dataclass

import numpy as np

from twothumbs.corpus.questions import Questions
from twothumbs.systems.classifiers.decisions import NO_ANSWER, winners, winning_labels
from twothumbs.systems.model.blend import Blend
from twothumbs.tables.aspects import NOT_MENTIONED


@dataclass(frozen=True, eq=False)
class AspectAnswers:
    """What is said of one aspect, in each of some texts."""

    predicted: list[str]
    """A polarity, or `NOT_MENTIONED`, or else empty for no answer."""
    leaning: list[str]
    """The polarity that it would have, were it mentioned."""
    scores: np.ndarray
    """Positive where it is mentioned."""
    chances: np.ndarray | None
    """That it is mentioned with each polarity, if the decisions are calibrated."""


def aspect_answers(
    questions: Questions, decisions: np.ndarray, calibration: Blend | None = None
) -> dict[str, AspectAnswers]:
    found = {}
    for name, polarities in questions.aspects.items():
        mention, polarity = questions.find("mention", name), questions.find("polarity", name)
        assert mention
        said = winners(decisions[:, mention.columns])
        leaning = polarities * len(decisions)
        if polarity:
            leaning = winning_labels(decisions[:, polarity.columns], polarities)
        chances = None
        if calibration:
            chances, *given = (
                calibration.of_columns(q.columns).probabilities([decisions[:, q.columns]])
                for q in filter(None, [mention, polarity])
            )
            chances = chances[:, 1:] * (given[0] if given else 1)
        predicted = [
            (NOT_MENTIONED, its, NO_ANSWER)[at] for at, its in zip(said, leaning, strict=True)
        ]
        scores = np.nan_to_num(decisions[:, mention.start])
        found[name] = AspectAnswers(predicted, leaning, scores, chances)
    return found
