"""What the person at the keyboard allows. No study file or saved model can set any of it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from twothumbs.core.options import Flag
from twothumbs.core.settings import Settings


def _as_tuple(given: Any) -> Any:
    return (given,) if isinstance(given, str) else () if given is None else given


class SendingOptions(Settings):
    allow_host: Annotated[
        tuple[str, ...],
        BeforeValidator(_as_tuple),
        Flag("HOST", "Let an LLM's prompts go to this host. Repeat it."),
    ] = ()
    budget: Annotated[
        float | None, Field(ge=0), Flag("MONEY", "Stop before LLMs' replies cost more than this.")
    ] = None
    key_variable: Annotated[
        str | None, Flag("NAME", "The variable with the LLM's key.  [default: OPENAI_API_KEY]")
    ] = None
