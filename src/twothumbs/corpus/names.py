"""The names and values by which columns are known."""

import re

from twothumbs.corpus.labels import POLARITIES, canonical_label
from twothumbs.corpus.ratings import RATING

TEXT = {"text", "review", "reviewtext", "reviewbody", "sentence", "comment", "tweet", "document"}
LABEL = {"label", "sentiment", "class", "polarity", "target", "gold"}
RATINGS = {"rating", "star", "starrating", "score", "overall"}
ID = {"id", "docid", "documentid", "reviewid"}
FOLD = {"fold", "split"}
KNOWN = TEXT | LABEL | RATINGS | ID | FOLD | {"body", "content", "message", "title", "predicted"}


def plain(name: str) -> str:
    """A column's name without its case, punctuation or plural.

    >>> plain(" Review_Text"), plain("Stars"), plain("class")
    ('reviewtext', 'star', 'class')
    """
    return re.sub(r"(?<=[^s])s$", "", re.sub(r"[\W_]+", "", name.casefold()))


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a rating or a usual label, and so neither a name nor a text."""
    if len(cell) > 50:
        return False
    cell = canonical_label(cell)
    return cell in POLARITIES or cell in ("true", "false") or bool(RATING.fullmatch(cell))
