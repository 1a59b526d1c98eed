"""What some replies took."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from twothumbs.core.wording import counted


@dataclass(frozen=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    money: float | None = 0.0
    """None if some price is not known."""
    cut_off: int = 0
    refused: int = 0
    shortened: int = 0
    estimated: int = 0
    """For how many replies the server counted no tokens."""

    def __add__(self, other: "Usage") -> "Usage":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Usage(*(None if None in pair else sum(pair) for pair in pairs))  # type: ignore[arg-type]

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def in_words(self, about: str = "") -> str:
        """
        >>> Usage(2, 900, 100, 0.00125).in_words("about ")
        '2 requests, with about 1,000 tokens, at a cost of about 0.00125'
        """
        words = f"{counted(self.requests, 'request')}, with {about}{counted(self.tokens, 'token')}"
        return words if self.money is None else f"{words}, at a cost of {about}{amount(self.money)}"


def total(usages: Iterable[Usage | None]) -> Usage | None:
    known = list(filter(None, usages))
    return sum(known, Usage()) if known else None


def amount(money: float) -> str:
    """
    >>> amount(1234.5), amount(0.0000123), amount(0)
    ('1,234.50', '0.0000123', '0')
    """
    return (
        f"{money:,.2f}" if money >= 0.1 else f"{float(f'{money:.3g}'):.12f}".rstrip("0").rstrip(".")
    )
