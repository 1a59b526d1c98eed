"""Judge answers about aspects. An item is one aspect of one review, and a review is one unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.metrics import ACCURACY, PAIR_F1
from twothumbs.judging.predictions import Predictions, coded
from twothumbs.judging.scores import MetricScore, Scores
from twothumbs.stats.intervals import Interval
from twothumbs.systems.model.aspects import AspectAnswers
from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED

FEWEST_MENTIONS = 20
"""An aspect with fewer in the corpus can be neither learned nor measured."""


@dataclass(frozen=True, kw_only=True)
class AspectFigures:
    detection_f1: float | None
    """Micro-F1 for which aspects are mentioned. None if none is, and none was said to be."""
    polarity_accuracy: float | None
    """On the aspects that are truly mentioned, whether they were detected or not."""
    pair_f1: float | None
    intervals: dict[str, Interval]
    """By the names of those three."""
    mentions: int
    """Among the tested reviews."""


@dataclass(frozen=True, kw_only=True)
class AspectScore(AspectFigures):
    answered: int
    """How many of the tested reviews are labelled for it."""
    too_few: bool


@dataclass(frozen=True, kw_only=True)
class AspectScores(AspectFigures):
    reviews: int
    each: dict[str, AspectScore]


@dataclass(frozen=True)
class AspectPredictions:
    cells: Predictions
    """An item for each review and each aspect that it is labelled for."""
    aspects: list[str]
    leanings: list[str]
    """The polarity that each would have, were it mentioned."""
    reviews: list[str]

    @classmethod
    def of(
        cls,
        tested: Corpus,
        said: Mapping[str, AspectAnswers],
        folds: list[int] | None,
        units: Sequence[str] | None,
    ) -> "AspectPredictions":
        """`units` name the groups of reviews that tests must resample whole, if there are any."""
        items = [
            (row, name)
            for row in range(len(tested))
            for name, truth in tested.aspects.items()
            if truth[row]
        ]
        cells = Predictions(
            ids=[f"{tested.ids[row]}: {name}" for row, name in items],
            folds=folds and [folds[row] for row, _ in items],
            labels=[tested.aspects[name][row] for row, name in items],
            predicted=[said[name].predicted[row] for row, name in items],
            scores=[float(said[name].scores[row]) for row, name in items],
            groups=[(units or tested.ids)[row] for row, _ in items],
        )
        leanings = [said[name].leaning[row] for row, name in items]
        return cls(cells, [name for _, name in items], leanings, [tested.ids[r] for r, _ in items])


def with_aspects(
    scores: Scores, found: AspectPredictions | None, corpus: Corpus, level: float
) -> dict[str, Any]:
    """The fields that a system's scores gain, or change, if it has answered about aspects."""
    if not found:
        return {}
    (answers,) = coded(found.cells)
    pairs = MetricScore(PAIR_F1.score(answers), PAIR_F1.interval(answers, level))
    by_metric = scores.by_metric | {PAIR_F1.key: pairs}
    return {"by_metric": by_metric, "aspects": score_aspects(found, corpus, level)}


def score_aspects(found: AspectPredictions, corpus: Corpus, level: float) -> AspectScores:
    """`corpus` is the whole one, whose size says which aspects are too rare."""
    rows_of: dict[str, list[int]] = {name: [] for name in corpus.aspects}
    for row, name in enumerate(found.aspects):
        rows_of[name].append(row)
    each = {}
    for name, mentions in corpus.mentions.items():
        rows = rows_of[name]
        figures = vars(_figures(found, rows, level))
        each[name] = AspectScore(**figures, answered=len(rows), too_few=mentions < FEWEST_MENTIONS)
    whole = _figures(found, range(len(found.aspects)), level)
    return AspectScores(**vars(whole), reviews=len(set(found.reviews)), each=each)


def _figures(found: AspectPredictions, rows: Sequence[int], level: float) -> AspectFigures:
    cells, leanings = found.cells.select(rows), [found.leanings[row] for row in rows]

    def detected(answers: list[str]) -> list[str]:
        return [each if each in ("", NOT_MENTIONED) else TAGGED for each in answers]

    polar = [label not in (NOT_MENTIONED, TAGGED) for label in cells.labels]
    judged = {
        "detection_f1": replace(
            cells, labels=detected(cells.labels), predicted=detected(cells.predicted)
        ),
        "polarity_accuracy": replace(cells, predicted=leanings).select(
            list(compress(range(len(polar)), polar))
        ),
        "pair_f1": cells,
    }
    scores, intervals = dict[str, float | None].fromkeys(judged), {}
    for key, own in judged.items():
        if {*own.labels, *own.predicted} - {NOT_MENTIONED}:
            metric, (answers,) = ACCURACY if key == "polarity_accuracy" else PAIR_F1, coded(own)
            scores[key], intervals[key] = metric.score(answers), metric.interval(answers, level)
    mentions = sum(label != NOT_MENTIONED for label in cells.labels)
    return AspectFigures(**scores, intervals=intervals, mentions=mentions)
