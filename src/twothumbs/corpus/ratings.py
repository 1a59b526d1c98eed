"""Ratings as people write them."""

import re
import unicodedata
from collections.abc import Sequence

from twothumbs.corpus.labels import MISSING
from twothumbs.errors import InputError
from twothumbs.wording import listed

_NUMBER = r"(?:\d{1,20}(?:[.,]\d{1,20})?|[.,]\d{1,20})(?:e[-+]?\d\d?)?"
RATING = re.compile(
    rf"(?P<value>[-+−]?{_NUMBER})\s*(?:(?:/|out of|of)\s*(?P<scale>{_NUMBER})|(?P<percent>%))?"
    r"\s*(?:stars?|★|\*)?|(?P<stars>[★⭐]+)☆*",
    re.IGNORECASE,
)


def parse_ratings(cells: Sequence[str], numbers: Sequence[int], place: str) -> list[float | None]:
    """A column's ratings on its own scale. `numbers` are those of the rows, for messages.

    >>> parse_ratings(["8", "6/10", "4.5", "4,5", ""], range(5), "reviews.csv")
    [8.0, 6.0, 4.5, 4.5, None]
    """
    values: dict[str, float | None] = {}
    scales: dict[float, str] = {}
    for cell in dict.fromkeys(cells):
        if cell.strip().casefold() in MISSING:
            values[cell] = None
        elif match := RATING.fullmatch(unicodedata.normalize("NFKC", cell).strip()):
            values[cell] = _number(match["value"]) if match["value"] else float(len(match["stars"]))
            if match["scale"] or match["percent"]:
                scales.setdefault(_number(match["scale"] or "100"), cell)
        else:
            raise InputError(
                f"{place}, row {numbers[cells.index(cell)]}: {listed([cell])} is not a rating. "
                "Write it as 8, 4.5 or 6/10, or leave the cell empty."
            )
    if len(scales) > 1:
        raise InputError(
            f"{place}: the ratings are on different scales, such as "
            f"{listed(list(scales.values()))}. Put them on one."
        )
    return [values[cell] for cell in cells]


def _number(digits: str) -> float:
    return float(digits.replace(",", ".").replace("−", "-"))
