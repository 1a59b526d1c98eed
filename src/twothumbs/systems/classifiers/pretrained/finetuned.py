"""The kind `finetune`: an encoder whose own weights are trained on each fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cores import usable_cores
from twothumbs.core.timing import Stopwatch
from twothumbs.systems.classifiers.contract import Classifier, ClassWeight, FittedClassifier
from twothumbs.systems.classifiers.decisions import Answers, decisions_from_logits
from twothumbs.systems.kinds.contract import Method, same_shape
from twothumbs.systems.kinds.pretrained import (
    TRANSFORMERS,
    PretrainedKind,
    model_names,
    reading_details,
)
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.pretrained.settings import EncoderSettings, PinnedModel, TrainingPlan

_READINGS_AN_EPOCH = 6
"""How much longer it takes to train on a text than to read it."""


@dataclass(frozen=True, eq=False)
class FinetunedClassifier(FittedClassifier):
    saved_as = "finetuned"
    reads_slowly = True

    model: PinnedModel
    weights: dict[str, np.ndarray]
    """Those that were trained. The rest are the snapshot's."""

    def decide(self, inputs: list[str]) -> np.ndarray:
        from twothumbs.systems.pretrained.network.running import read_texts

        return decisions_from_logits(read_texts(self._network, self.model, inputs, usable_cores()))

    def answer(self, inputs: list[str]) -> Answers:
        self.decide([])  # Loading it is no part of its speed.
        watch = Stopwatch(usable_cores())
        return Answers(self.decide(inputs), seconds=watch.seconds)

    def check_sizes(self, width: int | None, decisions: int) -> None:
        """The others are checked against the network, once that is loaded."""
        same_shape("head", self.weights["head.bias"].shape, max(decisions, 2))

    def size(self) -> int:
        return sum(each.nbytes for each in self.weights.values()) + self.model.snapshot.size()

    @property
    def notes(self) -> list[str]:
        return [self.model.needs]

    @cached_property
    def _network(self) -> Callable[[Any], Any]:
        """Gives it on a device, and loads it only once."""
        from twothumbs.systems.pretrained.network.finetuning import load_finetuned

        return cache(partial(load_finetuned, self.model, self.weights))


@dataclass(frozen=True)
class Finetuner:
    model: PinnedModel
    schedule: TrainingPlan

    def fit(
        self, inputs: list[str], labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> FinetunedClassifier:
        from twothumbs.systems.pretrained.network.finetuning import finetune

        weights = finetune(self.model, self.schedule, inputs, labels, seed, progress)
        return FinetunedClassifier(self.model, weights)


class Finetune(PretrainedKind, EncoderSettings, Classifier):
    kind: Literal["finetune"] = "finetune"
    epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=5e-5, gt=0, le=1)
    batch_size: int = Field(default=16, ge=1)
    class_weight: ClassWeight = None

    takes = ("text",)
    saved_parts = (FinetunedClassifier,)
    depends_on_seed = True
    cheap_to_refit = False

    def learner(self, workspace: Workspace) -> Finetuner:
        schedule = TrainingPlan(
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            batch_size=self.batch_size,
            balanced=self.class_weight == "balanced",
        )
        return Finetuner(self.pin(workspace), schedule)

    def guess_fit_seconds(self, workspace: Workspace) -> float:
        return self.guess_seconds(workspace) * self.epochs * _READINGS_AN_EPOCH

    @property
    def name(self) -> str:
        return f"fine-tuned {self.short_name}"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            f"Fine-tuning trains a pretrained encoder ({model_names(used)}) under a new linear "
            "layer, starting afresh for every fold."
        )
        detail = (
            "It uses AdamW, with a rate that rises and then falls to zero, and leaves the table of "
            "tokens as it is."
        )
        return Method(
            "a fine-tuned encoder", [text], [detail, *reading_details(used)], TRANSFORMERS
        )
