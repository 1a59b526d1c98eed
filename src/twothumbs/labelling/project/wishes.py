"""What the person wants of a project, as set on its page."""

from typing import Literal, Self

from pydantic import Field

from twothumbs.core.settings import Settings, validated
from twothumbs.project.store import Store

Goal = Literal["both", "shares", "model"]
USUAL_PRECISION = 0.05


class Wishes(Settings):
    goal: Goal = "both"
    precision: float = Field(default=USUAL_PRECISION, gt=0, lt=1)
    """How far either side of each share its interval may reach."""

    @classmethod
    def of(cls, store: Store) -> Self:
        kept = {name: store.setting(name) for name in cls.model_fields}
        return validated(cls, {name: value for name, value in kept.items() if value is not None})

    def keep(self, store: Store) -> None:
        with store.together() as store:
            for name, value in self:
                store.set(name, value)
