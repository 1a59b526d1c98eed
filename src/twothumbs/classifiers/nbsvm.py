"""An SVM over features scaled by Naive Bayes's log-count ratios (Wang and Manning 2012)."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.classifiers.contract import ClassWeight, VectorClassifier
from twothumbs.classifiers.decisions import one_against_rest
from twothumbs.classifiers.linear import LinearClassifier
from twothumbs.classifiers.solving import LIBLINEAR, solve
from twothumbs.kinds.contract import SCIKIT_LEARN, Method
from twothumbs.vectors import SparseMatrix, with_values

_WANG = {
    "NBSVM": "Wang and Manning (2012). Baselines and bigrams: simple, good sentiment and topic "
    "classification. ACL."
}


class Nbsvm(VectorClassifier):
    kind: Literal["nbsvm"] = "nbsvm"
    c: float = Field(default=1.0, gt=0)
    smoothing: float = Field(default=1.0, gt=0)
    beta: float = Field(default=0.25, gt=0, le=1)
    class_weight: ClassWeight = None

    takes = ("counts",)
    feature_defaults: ClassVar[Mapping[str, Any]] = {"weight": "presence"}
    saved_parts = (LinearClassifier,)
    slow_imports = ("sklearn.svm",)

    def fit(self, inputs: SparseMatrix, labels: np.ndarray, seed: int) -> LinearClassifier:
        from sklearn.svm import LinearSVC

        weights, bias, converged = [], [], True
        for side in one_against_rest(labels):
            ratios = _log_count_ratios(inputs, side, self.smoothing)
            values = inputs.data * ratios[inputs.indices]
            scaled = with_values(inputs, values)
            solver = LinearSVC(
                C=self.c, class_weight=self.class_weight, dual=True, tol=0.01, random_state=0
            )
            converged &= solve(solver, scaled, side)
            # The SVM is trusted in the share beta, its bias too; Naive Bayes has the rest.
            own, beta = solver.coef_[0], self.beta
            weights.append(ratios * (beta * own + (1 - beta) * np.abs(own).mean()))
            bias.append(beta * solver.intercept_[0])
        return LinearClassifier(np.column_stack(weights), np.array(bias), converged=converged)

    @property
    def name(self) -> str:
        return "NBSVM"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        phrase = "an SVM on Naive Bayes weights (NBSVM; Wang and Manning, 2012)"
        return Method(phrase, sources=_WANG | SCIKIT_LEARN | LIBLINEAR)


def _log_count_ratios(vectors: SparseMatrix, side: np.ndarray, smoothing: float) -> np.ndarray:
    inside = smoothing + vectors.T @ side.astype(float)
    outside = smoothing + vectors.T @ (~side).astype(float)
    return np.log(inside / inside.sum()) - np.log(outside / outside.sum())
