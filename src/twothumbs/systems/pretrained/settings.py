"""The keys that every kind with a pretrained model has, and the model that they pin."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

from pydantic import Field

from twothumbs.core.errors import InputError
from twothumbs.core.settings import Settings
from twothumbs.systems.pretrained.recipe import Recipe
from twothumbs.systems.pretrained.snapshot import Snapshot, require_extra
from twothumbs.systems.pretrained.windows import Windowing

Precision = Literal["fast", "exact"]
"""The first uses shorter numbers where the processor is quicker with them."""


@dataclass(frozen=True)
class PinnedModel:
    """Plain values, which go into cache keys and model files in place of the weights."""

    snapshot: Snapshot
    windowing: Windowing
    precision: Precision
    layers: int | None = None
    """How many of an encoder's layers are run, from the first. None stands for all."""

    def cache_identity(self) -> list[object]:
        return [self.snapshot, self.windowing, self.precision, self.layers, require_extra()]

    @property
    def needs(self) -> str:
        """A sentence for the card of a saved model."""
        size, most = self.windowing.size, self.windowing.most
        extent = f"at most the last {most * size:,} tokens" if most else "all"
        return f"needs {self.snapshot}, and reads {extent} of a text."


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    """How a model is fine-tuned."""

    epochs: int
    learning_rate: float
    batch_size: int
    balanced: bool


USUAL_WINDOW = 256


class ModelSettings(Settings):
    model: str = Field(min_length=1)
    """A name on the hub, or a folder."""
    revision: str | None = Field(default=None, min_length=1)
    prefix: str | None = None
    """None stands for the model's own."""
    window: int | None = Field(default=None, ge=8)
    """In tokens. None stands for `USUAL_WINDOW`, or the model's own default if that is less."""
    windows: int | None = Field(default=None, ge=1)
    """How many are read, from the end. None stands for all."""
    decay: float = Field(default=1.0, gt=0, le=1)
    precision: Precision = "fast"

    @property
    def short_name(self) -> str:
        return PurePath(self.model).name or self.model

    def pinned(self, snapshot: Snapshot, recipe: Recipe) -> PinnedModel:
        if self.window and recipe.longest and self.window > recipe.longest:
            raise InputError(
                f"{self.model}: takes at most {recipe.longest:,} tokens at once, so `window` "
                f"cannot be {self.window:,}. A longer text is read in several windows."
            )
        windowing = Windowing(
            size=self.window or min(USUAL_WINDOW, recipe.usual_length or USUAL_WINDOW),
            most=self.windows,
            decay=self.decay,
            prefix=recipe.prefix if self.prefix is None else self.prefix,
            lowercase=recipe.lowercase,
        )
        return PinnedModel(snapshot, windowing, self.precision)


class EncoderSettings(ModelSettings):
    layers: int | None = Field(default=None, ge=1)
    """How many of its layers are run. The last few serve the task that it was trained for."""

    def pinned(self, snapshot: Snapshot, recipe: Recipe) -> PinnedModel:
        if self.layers and self.layers > (recipe.layers or 0):
            known = f"has {recipe.layers} layers" if recipe.layers else "does not count its layers"
            raise InputError(
                f"{self.model}: {known}, so `layers` cannot be {self.layers}. Lower or remove it."
            )
        return replace(super().pinned(snapshot, recipe), layers=self.layers)
