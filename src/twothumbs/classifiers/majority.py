"""The baseline that always gives the commonest class."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np

from twothumbs.classifiers.contract import VectorClassifier
from twothumbs.classifiers.linear import LinearClassifier, from_log_probabilities
from twothumbs.kinds.contract import Method
from twothumbs.vectors import Matrix


class Majority(VectorClassifier):
    kind: Literal["majority"] = "majority"

    saved_parts = (LinearClassifier,)
    is_baseline = True

    def fit(self, inputs: Matrix, labels: np.ndarray, seed: int) -> LinearClassifier:
        shares = np.bincount(labels) / len(labels)
        return from_log_probabilities(np.zeros((inputs.shape[1], len(shares))), np.log(shares))

    @property
    def name(self) -> str:
        return "majority class"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        return Method("a majority-class baseline")
