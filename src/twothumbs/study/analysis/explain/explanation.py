"""Why a model gives one text its score: exactly, or by leaving out each part in turn."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from twothumbs.core.errors import InputError
from twothumbs.core.limits import MAX_DOCUMENT_BYTES
from twothumbs.core.settings import suggestion
from twothumbs.core.wording import excerpt
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.words import strip_markup
from twothumbs.study.analysis.excerpts import cut_into_words
from twothumbs.study.analysis.findings import Contribution, Explanation, Span
from twothumbs.systems.classifiers.decisions import unanswered_as_zero
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.features.contract import NamedColumnsVectorizer
from twothumbs.systems.model.model import Model

_LONGEST_SENTENCE = 60
"""In words. A text that is no longer is explained word by word."""
_WORDS_TO_SCORE = 500_000
_WORDS_TO_SCORE_SLOWLY = 20_000
_FEWEST_PASSAGES = 4
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)]*\s*\Z|\n""")


def explain(
    model: Model,
    text: str,
    pretokenized: bool = False,
    *,
    against: str | None = None,
    aspect: str | None = None,
    polarity: bool = False,
) -> Explanation:
    """Say what in `text` moves the model's score, and by how much.

    For a linear n-gram system the contributions and the bias sum to the score. Any other model
    scores the text again without each word, or without each sentence if the text is long.
    With more than two classes, the winner is set `against` that class, or else the runner-up.
    With an `aspect`, it explains whether that is mentioned, or else its `polarity`.
    """
    check_text(text, model)
    model = model.for_the_label if aspect is None else _about(model, aspect, polarity)
    if against is not None and against not in model.classes:
        raise InputError(f'against: "{against}" is no class. {suggestion(against, model.classes)}')
    verdict = model.classify([text], pretokenized=pretokenized)

    def decide(texts: list[str]) -> np.ndarray:
        return unanswered_as_zero(model.decide(texts, pretokenized=pretokenized))

    decision, empty = decide([text, ""])
    positive, negative, direction = _sides(
        decision, model.classes.index(against) if against else None
    )
    words = cut_into_words(text, pretokenized)
    notes = [] if verdict.known_words[0] else ["The model knows none of these words."]

    if exact := WeightedColumns.of(model):
        whole, pieces = (TextBatch(t, pretokenized, model.convention) for t in ([text], words))
        contributions, spans = exact.split_score(direction, whole, pieces)
    else:
        contributions, spans, unit = leave_each_out(
            lambda texts: decide(texts) @ direction, words, model.reads_slowly
        )
        notes.append(f"Each value is how far the score falls when that {unit} is left out.")
    return Explanation(
        predicted=verdict.predicted[0],
        score=float(decision @ direction),
        positive_class=model.classes[positive],
        negative_class=model.classes[negative],
        bias=float(empty @ direction),
        method="exact" if exact else "leave-one-out",
        contributions=sorted(contributions, key=lambda each: -abs(each.value)),
        spans=spans,
        notes=notes,
    )


def _about(model: Model, aspect: str, polarity: bool) -> Model:
    if aspect not in model.aspects:
        advice = suggestion(aspect, list(model.aspects)) if model.aspects else "It has none."
        raise InputError(f'"{aspect}" is no aspect of this model. {advice}')
    if not (query := model.questions.find("polarity" if polarity else "mention", aspect)):
        raise InputError(f'"{aspect}" has no polarities to choose between.')
    return model.answering(query)


def check_text(text: str, model: Model | None = None) -> None:
    """Refuse what is not the text of one review, or what this model cannot explain."""
    if model and model.senders:
        raise InputError(
            "A model that asks an LLM is not explained: each word would cost a request."
        )
    if not isinstance(text, str):
        raise InputError(f"Expected one text, but got a {type(text).__name__}. Give a string.")
    if not text.strip():
        raise InputError("The text is empty. Give the words of a review.")
    if len(text.encode(errors="replace")) > MAX_DOCUMENT_BYTES:
        raise InputError(f"The text is over {MAX_DOCUMENT_BYTES:,} bytes. Give one review.")


def _sides(decision: np.ndarray, rival: int | None) -> tuple[int, int, np.ndarray]:
    """The classes that the score sets against each other, and each column's part in the score."""
    if len(decision) == 1:
        return 1, 0, np.ones(1)
    winner, runner_up = np.argsort(-decision, kind="stable")[:2]
    other, columns = runner_up if rival in (None, winner) else rival, np.eye(len(decision))
    return winner, other, columns[winner] - columns[other]


@dataclass(frozen=True, eq=False)
class WeightedColumns:
    """A system with a weight for each named column."""

    vectorizer: NamedColumnsVectorizer
    classifier: LinearClassifier

    @classmethod
    def of(cls, model: Model) -> Self | None:
        first, *others = model.members
        vectorizer, classifier = first.vectorizer, first.classifier
        if isinstance(vectorizer, NamedColumnsVectorizer) and isinstance(
            classifier, LinearClassifier
        ):
            return None if others else cls(vectorizer, classifier)
        return None

    def split_score(
        self, direction: np.ndarray, whole: TextBatch, pieces: TextBatch
    ) -> tuple[list[Contribution], list[Span]]:
        """The pieces make up the one whole text. `direction` turns decisions into the score."""
        vector = self.vectors(whole)
        columns, values = vector.indices, self.terms(vector, direction)
        return (
            list(map(Contribution, self.vectorizer.names(columns), values[columns].tolist())),
            list(map(Span, pieces.texts, self.vectorizer.share_out(values, pieces).tolist())),
        )

    def vectors(self, batch: TextBatch) -> csr_array:
        """As the weights meet them."""
        return csr_array(self.classifier.scale(self.vectorizer.vectors(batch)))

    def terms(self, vector: csr_array, direction: np.ndarray) -> np.ndarray:
        """Each column's part in the score of one text."""
        values = np.zeros(vector.shape[1])
        values[vector.indices] = vector.data * (self.classifier.weights[vector.indices] @ direction)
        return values


def leave_each_out(
    score: Callable[[list[str]], np.ndarray], words: list[str], slow: bool = False
) -> tuple[list[Contribution], list[Span], str]:
    """How far the score falls without each part, and what kind of part that is."""
    parts, unit = _parts(words, _WORDS_TO_SCORE_SLOWLY if slow else _WORDS_TO_SCORE)
    # The space keeps the neighbours of a missing part from running together.
    without = ["".join([*parts[:place], " ", *parts[place + 1 :]]) for place in range(len(parts))]
    whole, *others = score(["".join(parts), *without]).tolist()
    spans = [Span(part, whole - other) for part, other in zip(parts, others, strict=True)]
    named = [Contribution(excerpt(span.text, 120), span.value) for span in spans]
    return [each for each in named if each.feature], spans, unit


def _parts(words: list[str], words_to_score: int) -> tuple[list[str], str]:
    if len(words) <= _LONGEST_SENTENCE:
        return words, "word"
    ends, unit = [0], "sentence"
    for end, word in enumerate(words, start=1):
        last = end == len(words) or end - ends[-1] == _LONGEST_SENTENCE
        if last or _SENTENCE_END.search(strip_markup(word)):
            ends.append(end)
    # Each part costs a reading of the whole text, so a long text gets few.
    most = max(_FEWEST_PASSAGES, words_to_score // len(words))
    if len(ends) - 1 > most:
        ends = [ends[place] for place in np.linspace(0, len(ends) - 1, most + 1).astype(int)]
        unit = "passage"
    return ["".join(words[start:end]) for start, end in pairwise(ends)], unit
