"""How long work reports on itself. The library never prints."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of it that is finished, from 0 to 1."""


def silent(what: str, done: float) -> None:
    """Report nothing."""
