"""The names and values by which columns are known."""

import re
from collections.abc import Sequence

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.tables.labels import POLARITIES, RATING, canonical_label

TEXT = {"text", "review", "reviewtext", "reviewbody", "sentence", "comment", "tweet", "document"}
LABEL = {"label", "sentiment", "class", "polarity", "target", "gold"}
SURELY_LABEL = ("label", "sentiment", "polarity")  # A "class" may be an airline's.
RATINGS = {"rating", "star", "starrating", "score", "overall"}
ID = {"id", "docid", "documentid", "reviewid"}
FOLD = {"fold", "split"}
TOTAL = {"total", "grandtotal", "sum"}
_OTHERS = {"body", "content", "message", "title", "timestamp", "predicted"}
PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
"""The words for a data set's own parts."""
KNOWN = TEXT | LABEL | RATINGS | ID | FOLD | _OTHERS
_DIGITS = re.compile(r"[0-9]+")


def plain(name: str) -> str:
    """A column's name without its case, punctuation or plural.

    >>> plain(" Review_Text"), plain("Stars"), plain("class")
    ('reviewtext', 'star', 'class')
    """
    return re.sub(r"(?<=[^s])s$", "", re.sub(r"[\W_]+", "", name.casefold()))


def position_of(name: str, names: Sequence[str], option: str, place: str) -> int:
    """Where the column or sheet is that `--option` gives, by its name or its number from 1."""
    for key in str, lambda text: text.strip().casefold(), plain:
        if len(found := [at for at, other in enumerate(names) if key(other) == key(name)]) == 1:
            return found[0]
        if found:
            advice = f"Give --{option} a number, such as {found[0] + 1}."
            raise InputError(f'{place}: has "{name}" {len(found)} times. {advice}')
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    advice = f"Give --{option} one of {listed(names, most=20)}."
    thing = "sheet" if option == "sheet" else "column"
    raise InputError(f'{place}: has no {thing} "{name}". {advice}')


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a rating or a usual label, and so neither a name nor a text."""
    if len(cell) > 50:
        return False
    cell = canonical_label(cell)
    return cell in POLARITIES or cell in ("true", "false", "+", "-") or bool(RATING.fullmatch(cell))


def word_count(text: str) -> float:
    """Roughly how many words, also in scripts that put no spaces between them."""
    return max(len(text.split()), sum(letter >= "\u0e00" for letter in text[:200]) / 2)


def part_word(name: str) -> str:
    """The word for a part in the name of a sheet, a file or its folder, if there is one."""
    words = re.split(r"[^a-z]+", "/".join(name.casefold().split("/")[-2:]))
    return next((word for word in reversed(words) if word in PARTS), "")


def natural(name: str) -> str:
    """A key that sorts numbers by their value.

    >>> sorted(["a10", "B1", "a9"], key=natural)
    ['a9', 'a10', 'B1']
    """
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()) + "\0" + name
