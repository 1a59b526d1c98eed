"""The kind `svm`."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.core.errors import UnsuitableError
from twothumbs.core.limits import MAX_KERNEL_DOCUMENTS
from twothumbs.core.vectors import MOST_FOR_ALL_DOTS, Matrix, dot_products, unit_length
from twothumbs.core.wording import joined
from twothumbs.systems.classifiers.contract import ClassWeight, FittedClassifier, VectorClassifier
from twothumbs.systems.classifiers.dual_descent import HSIEH
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.classifiers.svm.kernels import Kernel, KernelClassifier
from twothumbs.systems.classifiers.svm.least_squares import fit_by_least_squares
from twothumbs.systems.classifiers.svm.solvers import (
    default_c,
    fit_by_decomposition,
    fit_by_descent,
    fit_with_libsvm,
)
from twothumbs.systems.kinds.contract import SCIKIT_LEARN, Method
from twothumbs.systems.kinds.workspace import Workspace

EXACT_UP_TO = 4_000
"""With more documents a linear SVM stops sooner, at the price of a regularised bias."""

_JOACHIMS = {
    "SVM settings": "Joachims (1999). Making large-scale SVM learning practical. In Advances in "
    "Kernel Methods. MIT Press."
}
_LIBSVM = {
    "LIBSVM": "Chang and Lin (2011). LIBSVM: a library for support vector machines. ACM TIST 2(3)."
}
_SOLVERS = {"LIBSVM": SCIKIT_LEARN | _LIBSVM, "dual coordinate descent": HSIEH, "decomposition": {}}


class Svm(VectorClassifier):
    """The defaults are SVMlight's, which takes `c` from the data where it is not given."""

    kind: Literal["svm"] = "svm"
    c: float | None = Field(default=None, gt=0)
    kernel: Literal["linear", "rbf", "polynomial"] = "linear"
    gamma: float = Field(default=1.0, gt=0)
    degree: int = Field(default=3, ge=1, le=10)
    normalize: bool = True
    class_weight: ClassWeight = None

    saved_parts = (LinearClassifier, KernelClassifier)

    def slow_imports(self, training_documents: int) -> list[str]:
        return ["sklearn.svm"] if self._solver(training_documents) == "LIBSVM" else []

    def check(self, workspace: Workspace) -> None:
        self._check_size(workspace.most_training_rows)

    def fit(self, inputs: Matrix, labels: np.ndarray, seed: int) -> FittedClassifier:
        self._check_size(len(labels))
        solver, exact = self._solver(len(labels)), len(labels) <= EXACT_UP_TO
        if solver == "decomposition":
            scaled = self._scaled(inputs)
            return fit_by_decomposition(self._kernel, scaled, labels, **self._options(scaled))
        if solver == "dual coordinate descent":
            fitted = fit_by_descent(inputs, labels, **self._options(inputs), exact=exact)
            if fitted.converged or not exact:  # LIBSVM does better on the hardest problems.
                return fitted
        return self.fit_on_dots(inputs, labels, dot_products(inputs, inputs))

    def fit_on_dots(
        self, vectors: Matrix, labels: np.ndarray, dots: np.ndarray
    ) -> FittedClassifier:
        scaled = self._scaled(vectors)
        fitted = fit_with_libsvm(self._kernel, dots, scaled, labels, **self._options(scaled))
        if self.kernel != "linear":
            return fitted
        weights = np.ascontiguousarray(fitted.support_vectors.T @ fitted.coefficients)
        return LinearClassifier(weights, fitted.bias, fitted.normalize, fitted.converged)

    @property
    def takes_decisions(self) -> bool:
        return self.kernel == "linear"

    def fit_to_decisions(
        self, vectors: Matrix, labels: np.ndarray, decisions: np.ndarray
    ) -> FittedClassifier:
        scaled = self._scaled(vectors)
        return fit_by_least_squares(scaled, labels, decisions, **self._options(scaled))

    def svmlight_options(self, scaled: Matrix, labels: np.ndarray) -> dict[str, float]:
        """The options under which `svm_learn` is this SVM."""
        kernels: dict[str, dict[str, float]] = {
            "linear": {},
            "polynomial": {"t": 1, "d": self.degree, "s": self.gamma},
            "rbf": {"t": 2, "g": self.gamma},
        }
        options = kernels[self.kernel]
        if self.class_weight:
            # SVMlight's C is the negative class's, and j times that is the positive class's.
            negative, positive = np.bincount(labels).tolist()
            c = self._options(scaled)["c"]
            return options | {"c": c * len(labels) / (2 * negative), "j": negative / positive}
        return options | {"c": self.c} if self.c else options

    @property
    def name(self) -> str:
        return "SVM"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        kernels = joined(dict.fromkeys(each.kernel.replace("rbf", "RBF") for each in used), "or")
        solvers = dict.fromkeys(each._solver(training_documents) for each in used)
        sources = _JOACHIMS | {k: v for each in solvers for k, v in _SOLVERS[each].items()}
        costs = dict.fromkeys(f"C = {e.c:g}" if e.c else "SVMlight’s default C" for e in used)
        scaled = ["unit-length vectors"] if all(each.normalize for each in used) else []
        setup = joined([f"the {kernels} kernel", *scaled, joined(costs, "or")])
        return Method(
            "a support vector machine (SVM; Joachims, 1999)",
            [f"The SVM uses {joined(solvers, 'or')}, with {setup}."],
            sources=sources,
        )

    @property
    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.gamma, self.degree)

    def _scaled(self, vectors: Matrix) -> Matrix:
        return unit_length(vectors) if self.normalize else vectors

    def _options(self, vectors: Matrix) -> dict[str, Any]:
        c = self.c or default_c(self._kernel, vectors, self.normalize)
        return {"c": c, "class_weight": self.class_weight, "normalize": self.normalize}

    def _solver(self, documents: int) -> str:
        if documents <= MOST_FOR_ALL_DOTS:
            return "LIBSVM"
        return "dual coordinate descent" if self.kernel == "linear" else "decomposition"

    def _check_size(self, documents: int) -> None:
        if self.kernel != "linear" and documents > MAX_KERNEL_DOCUMENTS:
            raise UnsuitableError(
                f"the {self.kernel} kernel takes at most {MAX_KERNEL_DOCUMENTS:,} training "
                f'documents, and there are {documents:,}. Use kernel = "linear".'
            )
