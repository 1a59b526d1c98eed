"""A fitted system or ensemble, which labels new text and needs no corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from twothumbs.classifiers.rules import scores, winners
from twothumbs.model.blend import Blend
from twothumbs.model.card import Card
from twothumbs.model.member import Member, Reading
from twothumbs.text.tokens import as_texts
from twothumbs.text.words import Convention

_BATCH = 25_000


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a model says of each of some texts."""

    predicted: list[str]
    scores: np.ndarray
    """Positive for the second of two classes; with more, the winner's lead."""
    probabilities: np.ndarray | None
    """That the prediction is right, if the model is calibrated."""
    known_words: np.ndarray
    words: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    classes: list[str]
    convention: Convention
    members: list[Member]
    blend: Blend | None
    """How an ensemble weighs its members."""
    calibration: Blend | None = None
    card: Card | None = None
    trained_on: np.ndarray | None = None
    """The digests of its labelled training texts."""

    def __repr__(self) -> str:
        return f"<Model {self.card.system if self.card else ''!r} for {self.classes}>"

    def predict(self, texts: Iterable[str], *, pretokenized: bool = False) -> list[str]:
        """The label of each text."""
        return self._labels(self.decide(texts, pretokenized=pretokenized))

    def classify(self, texts: Iterable[str], *, pretokenized: bool = False) -> Verdicts:
        """The label of each text, with its score, its probability and how much of it was known."""
        batches = [
            (self._decide(reading), [member.words(reading) for member in self.members])
            for reading in self._readings(texts, pretokenized)
        ]
        decisions = np.concatenate([decided for decided, _ in batches])
        known, words = np.concatenate([np.max(counts, axis=0) for _, counts in batches], axis=1)
        probabilities = None
        if self.calibration:
            by_class = self.calibration.probabilities([decisions])
            probabilities = by_class[np.arange(len(decisions)), winners(decisions)]
        return Verdicts(self._labels(decisions), scores(decisions), probabilities, known, words)

    def decide(self, texts: Iterable[str], *, pretokenized: bool = False) -> np.ndarray:
        """One column of decision values for two classes; otherwise a column for each class."""
        return np.concatenate([self._decide(each) for each in self._readings(texts, pretokenized)])

    def _readings(self, texts: Iterable[str], pretokenized: bool) -> Iterator[Reading]:
        texts = as_texts(texts)
        for start in range(0, max(len(texts), 1), _BATCH):
            yield Reading(texts[start : start + _BATCH], pretokenized, self.convention)

    def _decide(self, reading: Reading) -> np.ndarray:
        decisions = [member.rule.decide(member.vectors(reading)) for member in self.members]
        return self.blend.combine(decisions) if self.blend else decisions[0]

    def _labels(self, decisions: np.ndarray) -> list[str]:
        return [self.classes[winner] for winner in winners(decisions)]
