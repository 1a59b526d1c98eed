"""What a doc2vec model is, and how it is trained."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from twothumbs.core.errors import UnsuitableError
from twothumbs.core.limits import MAX_NGRAM_ORDER
from twothumbs.core.settings import Settings

Architecture = Literal["dbow", "dbow-words", "dm-mean", "dm-sum", "dm-concat"]
Objective = Literal["negative", "hierarchical"]
Engine = Literal["native", "gensim"]
Order = Annotated[int, Field(ge=1, le=MAX_NGRAM_ORDER)]

MAX_CONCATENATED_DIMENSIONS = 10_000
LEAST_TEXT_TO_SHARE = 1_000_000
"""With fewer targets, training is quick anyway, and has too few steps to even out more noise."""


class Traits(NamedTuple):
    """What sets an architecture apart, but for its kernel."""

    trains_words: bool
    context_predicts: bool
    """Whether a document's vector depends on those of the words."""
    sharing: float
    """In training, how many targets in a row may share one set of negative samples."""
    most_rate_to_share: Callable[[int], float]
    """By the window. A shared sample's step is larger, and so is one on a sum of many vectors."""
    stride: int = 1
    """How many inputs make one step, so that the processor need not wait for each one's scores."""
    task_sizes: tuple[int, int] = (130_000, 500_000)
    """The fewest targets that repay handing a task out, and the most that it takes.

    Both are larger where a task copies the words that it reads."""


_TRAITS: dict[Architecture, Traits] = {
    "dbow": Traits(False, False, 1, lambda window: 0, 4, (20_000, 100_000)),
    "dbow-words": Traits(True, False, 2.5, lambda window: 0.05, 12),
    "dm-mean": Traits(True, True, 5, lambda window: 0.05),
    "dm-sum": Traits(True, True, 5, lambda window: min(0.05, 0.1 / (1 + window))),
    "dm-concat": Traits(True, True, 5, lambda window: min(0.05, 0.275 / (1 + 2 * window))),
}


class Doc2VecSettings(Settings):
    """The settings of one model. One that has no effect is put back to its default.

    >>> Doc2VecSettings(architecture="dbow", window=10) == Doc2VecSettings(architecture="dbow")
    True
    """

    architecture: Architecture = "dbow"
    dimensions: int = Field(default=100, ge=1, le=1024)
    epochs: int = Field(default=10, ge=1, le=1000)
    window: int = Field(default=5, ge=1, le=50)
    objective: Objective = "negative"
    negative: int = Field(default=5, ge=1, le=50)
    min_count: int = Field(default=5, ge=1)
    subsample: float = Field(default=1e-3, ge=0, lt=1)
    learning_rate: float = Field(default=0.025, gt=0, le=1)
    orders: tuple[Order, ...] = (1,)
    infer_epochs: int | None = Field(default=None, ge=1, le=1000)
    engine: Engine = "native"
    weight_decay: float = Field(default=0, ge=0, le=0.1)

    @property
    def traits(self) -> Traits:
        return _TRAITS[self.architecture]

    @property
    def parallel(self) -> bool:
        """Whether training can use several threads. Inference always can."""
        return self.engine == "native"

    @property
    def trains_words(self) -> bool:
        """Whether words get input vectors of their own."""
        return self.traits.trains_words

    @property
    def slots(self) -> int:
        """How many vectors lie side by side in the hidden layer."""
        return 1 + 2 * self.window if self.architecture == "dm-concat" else 1

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """An estimator that a user pickled with an earlier version has no weight decay."""
        super().__setstate__(state | {"__dict__": {"weight_decay": 0.0} | state["__dict__"]})

    def sharing(self, targets: int) -> float:
        """How many share one set of negative samples, in training on so many."""
        stable = self.learning_rate <= self.traits.most_rate_to_share(self.window)
        shares = self.objective == "negative" and stable and targets >= LEAST_TEXT_TO_SHARE
        return self.traits.sharing if shares else 1

    @field_validator("window")
    @classmethod
    def _reset_ignored_window(cls, window: int, info: ValidationInfo) -> int:
        ignored = info.data.get("architecture") == "dbow"
        return cls.model_fields["window"].default if ignored else window

    @field_validator("negative")
    @classmethod
    def _reset_ignored_negative(cls, negative: int, info: ValidationInfo) -> int:
        ignored = info.data.get("objective") == "hierarchical"
        return cls.model_fields["negative"].default if ignored else negative

    @field_validator("weight_decay")
    @classmethod
    def _reset_ignored_decay(cls, decay: float, info: ValidationInfo) -> float:
        return 0 if info.data.get("engine") == "gensim" else decay

    @field_validator("orders")
    @classmethod
    def _sort_orders(cls, orders: tuple[int, ...]) -> tuple[int, ...]:
        if 1 not in orders:
            raise ValueError("doc2vec always predicts single words. Add 1, as in orders = [1, 2].")
        return tuple(sorted(set(orders)))

    @model_validator(mode="after")
    def _refuse_impossible_combinations(self) -> Self:
        if self.orders != (1,) and self.architecture != "dbow":
            raise ValueError(
                f'"{self.architecture}" predicts single words only. '
                'Leave out orders, or use architecture = "dbow".'
            )
        if self.slots * self.dimensions > MAX_CONCATENATED_DIMENSIONS:
            raise ValueError(
                f'"dm-concat" would join {self.slots} vectors of {self.dimensions} dimensions, and '
                f"the limit is {MAX_CONCATENATED_DIMENSIONS:,} in all. Lower window or dimensions."
            )
        return self


FINAL_RATE = 1e-4
DIVERGED = 1e4
"""No weight of a sound model comes near this."""


def rate_at(settings: Doc2VecSettings, done: float) -> float:
    """The learning rate once this share of the work is done."""
    start = settings.learning_rate
    return start + (min(start, FINAL_RATE) - start) * done


def refuse_divergence(settings: Doc2VecSettings, *matrices: np.ndarray) -> None:
    """Raise if any weight has run away, or is not a number."""
    for matrix in matrices:
        if not -DIVERGED < matrix.min(initial=0) <= matrix.max(initial=0) < DIVERGED:
            raise UnsuitableError(
                f'doc2vec diverged: the weights of "{settings.architecture}" grew without bound at '
                f"learning_rate = {settings.learning_rate:g}. Try a rate a few times lower."
            )
