"""The base of every table in a study file."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Immutable, hashable settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
