"""What a kind of classifier must do: give a `Learner`, whose `fit` gives a `FittedClassifier`."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Protocol, runtime_checkable

import numpy as np
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, SerializeAsAny

from twothumbs.core.tasks.task import Call
from twothumbs.core.vectors import Matrix
from twothumbs.systems.classifiers.decisions import Answers
from twothumbs.systems.kinds.contract import Kind, Kinds, ModelPart
from twothumbs.systems.kinds.workspace import Workspace

Input = Literal["counts", "dense vectors", "joined vectors", "sequences of vectors", "text", "rows"]
"""Vectors come from features. With none, it gets raw strings or the corpus's row numbers."""
ANY_VECTORS: tuple[Input, ...] = ("counts", "dense vectors", "joined vectors")
ClassWeight = Literal["balanced"] | None


class FittedClassifier(ModelPart):
    converged = True

    @abstractmethod
    def decide(self, inputs: Any) -> np.ndarray:
        """A row for each input, as `decisions.py` describes."""

    def answer(self, inputs: Any) -> Answers:
        """The decisions, with whatever else cross-validation should record of them."""
        return Answers(self.decide(inputs))

    def check_sizes(self, width: int | None, decisions: int) -> None:
        """Raise `ValueError` unless its arrays turn vectors this wide into so many decisions."""

    def scale(self, vectors: Matrix) -> Matrix:
        """The vectors as its weights or its kernel meet them."""
        return vectors


class Learner(Protocol):
    def fit(self, inputs: Any, labels: np.ndarray, seed: int) -> FittedClassifier:
        """`labels` number the classes from 0, and hold each of them.

        If it also takes `progress`, it is given one.
        """


@runtime_checkable
class LearnsFromDotProducts(Protocol):
    """A learner that is quicker where the folds share their vectors' dot products."""

    def fit_on_dots(
        self, vectors: Matrix, labels: np.ndarray, dots: np.ndarray
    ) -> FittedClassifier:
        """As `fit`. It may overwrite `dots`."""


@runtime_checkable
class LearnsFromDecisions(Protocol):
    """A learner that can imitate a teacher's decisions, which say more than its labels."""

    @property
    def takes_decisions(self) -> bool: ...

    def fit_to_decisions(
        self, vectors: Matrix, labels: np.ndarray, decisions: np.ndarray
    ) -> FittedClassifier:
        """The first vectors have `labels`, and the rest have `decisions`."""


@runtime_checkable
class ShiftsThresholds(Protocol):
    """A learner of linear classifiers that spends most of its time on their bias."""

    def without_shift(self) -> Learner:
        """One that gives the same weights."""


class Classifier(Kind):
    takes: ClassVar[tuple[Input, ...]]
    """If it can do without features, then that is what a system with no `features` means."""
    feature_defaults: ClassVar[Mapping[str, Any]] = {}
    """Its own defaults for the features' keys, where they have those keys."""
    cheap_to_refit: ClassVar[bool] = True
    """If not, each fold is cached on its own, and the analysis fits it just once more."""
    learns: ClassVar[bool] = True
    """Whether its training rows make any difference."""
    is_baseline: ClassVar[bool] = False
    """Whether it ignores the text. Its features are then computed only for an export."""
    own_family: ClassVar[bool] = False
    """Whether the analysis takes it for another sort of system than others on the same features."""
    has_cost: ClassVar[bool] = True
    """Whether its cost can be measured."""

    @abstractmethod
    def learner(self, workspace: Workspace) -> Learner | Call:
        """What fits it, or a call that gives that. It goes to the workers, and into cache keys."""

    def unasked_rows(self, workspace: Workspace) -> list[int]:
        """The corpus's rows that it has no answer for, on which no system is then tested."""
        return []

    def guess_fit_seconds(self, workspace: Workspace) -> float:
        """On one core. The guess orders the tasks and steers the overall bar."""
        return workspace.million_tokens * (0.2 if self.cheap_to_refit else 5)

    def slow_imports(self, training_documents: int) -> list[str]:
        """Modules that fitting needs, which a worker can import while the features are made."""
        return []

    @property
    def foreign_code(self) -> str | None:
        """The code that it would run on a study file's word, which needs the user's leave."""
        return None

    @property
    def corpus_columns(self) -> list[str]:
        """The corpus's columns that hold its answers. The analysis does not slice by them."""
        return []


class VectorClassifier(Classifier):
    """A classifier whose settings are all that it needs in order to learn from vectors."""

    takes = ANY_VECTORS

    @abstractmethod
    def fit(self, inputs: Any, labels: np.ndarray, seed: int) -> FittedClassifier: ...

    def learner(self, workspace: Workspace) -> Learner:
        return self


CLASSIFIERS = Kinds[Classifier]()
"""Filled in by `kinds.py`."""
AnyClassifier = Annotated[SerializeAsAny[Classifier], BeforeValidator(CLASSIFIERS.settings_from)]
AnyFittedClassifier = Annotated[
    FittedClassifier, PlainValidator(CLASSIFIERS.restored), PlainSerializer(CLASSIFIERS.stored)
]
