"""An SVM over features scaled by Naive Bayes's log-count ratios (Wang and Manning 2012)."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.core.vectors import SparseMatrix, lengths_to_divide_by, with_values
from twothumbs.systems.classifiers.contract import ClassWeight, VectorClassifier
from twothumbs.systems.classifiers.decisions import one_against_rest
from twothumbs.systems.classifiers.dual_descent import HSIEH, separate
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.kinds.contract import Method

_WANG = {
    "NBSVM": "Wang and Manning (2012). Baselines and bigrams: simple, good sentiment and topic "
    "classification. ACL."
}


class Nbsvm(VectorClassifier):
    kind: Literal["nbsvm"] = "nbsvm"
    c: float = Field(default=1.0, gt=0)
    smoothing: float = Field(default=1.0, gt=0)
    beta: float = Field(default=0.25, gt=0, le=1)
    normalize: bool = False
    class_weight: ClassWeight = None

    takes = ("counts",)
    feature_defaults: ClassVar[Mapping[str, Any]] = {"weight": "presence"}
    saved_parts = (LinearClassifier,)

    def fit(self, inputs: SparseMatrix, labels: np.ndarray, seed: int) -> LinearClassifier:
        weights, bias, converged = [], [], True
        scales = 1 / lengths_to_divide_by(inputs) if self.normalize else None
        for side in one_against_rest(labels):
            ratios = _log_count_ratios(inputs, side, self.smoothing)
            plane = separate(
                with_values(inputs, inputs.data * ratios[inputs.indices]),
                side,
                c=self.c,
                class_weight=self.class_weight,
                tolerance=0.01,
                squared=True,
                scales=scales,
            )
            converged &= plane.converged
            # The SVM is trusted in the share beta, its bias too; Naive Bayes has the rest.
            own, beta = plane.weights, self.beta
            weights.append(ratios * (beta * own + (1 - beta) * np.abs(own).mean()))
            bias.append(beta * plane.bias)
        return LinearClassifier(np.column_stack(weights), np.array(bias), self.normalize, converged)

    @property
    def name(self) -> str:
        return "NBSVM"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        phrase = "an SVM on Naive Bayes weights (NBSVM; Wang and Manning, 2012)"
        return Method(phrase, sources=_WANG | HSIEH)


def _log_count_ratios(vectors: SparseMatrix, side: np.ndarray, smoothing: float) -> np.ndarray:
    inside = smoothing + vectors.T @ side.astype(float)
    outside = smoothing + vectors.T @ (~side).astype(float)
    return np.log(inside / inside.sum()) - np.log(outside / outside.sum())
