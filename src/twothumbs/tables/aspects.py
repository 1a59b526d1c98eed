"""Aspects in a table: a column for each, or one column of tags."""

import json
import re
from collections.abc import Mapping, Sequence, Sized

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.tables.cells import is_truth, truth
from twothumbs.tables.labels import MISSING, bare_label, canonical_label, merge_spellings
from twothumbs.tables.table import cell as cell_text

NOT_MENTIONED = "none"
TAGGED = "yes"
"""The one answer, apart from `NOT_MENTIONED`, of an aspect that has no polarity."""
UNANSWERED = ""
"""In our lists. In a table it is "?", since an empty cell there means not mentioned."""
NOT_YET = "?"
_NO_MENTION = (MISSING - {NOT_YET}) | {NOT_MENTIONED, "not mentioned", "absent"}
_BETWEEN_TAGS = re.compile(r"[;,|\n]")

Aspects = dict[str, list[str]]
"""For each aspect, every row's polarity, or `NOT_MENTIONED`, or `UNANSWERED`."""


def read_aspects(columns: Mapping[str, Sequence[str]], place: str) -> Aspects:
    """A polarity is spelt in one way throughout.

    >>> read_aspects({"food": ["Pos", "", "?", "pos"], "wifi": ["1", "0", "0", "?"]}, "")
    {'food': ['pos', 'none', '', 'pos'], 'wifi': ['yes', 'none', 'none', '']}
    """
    read = {name: answers_in(cells) for name, cells in columns.items()}
    spelt = iter(merge_spellings([each for answers in read.values() for each in answers])[0])
    aspects = {name: [next(spelt) for _ in answers] for name, answers in read.items()}
    for name, answers in aspects.items():
        if len(polarities := set(answers) - {NOT_MENTIONED, UNANSWERED}) > limits.MAX_POLARITIES:
            raise InputError(
                f'{place}: "{name}" has {len(polarities):,} values, such as '
                f"{listed(sorted(polarities), 3)}, so they are no polarities. If they are names of "
                "aspects, give --tags-column."
            )
    _check_count(aspects, place)
    return aspects


def answers_in(cells: Sequence[str]) -> list[str]:
    """Those of one aspect's column."""
    bare = {cell: bare_label(cell).strip() for cell in set(cells)}
    said = set(bare.values()) - {NOT_YET}
    # Beside empty cells, 0 and 1 are polarities. With none, they say whether it is mentioned.
    is_flag = all(map(is_truth, said)) and not ("" in said and "0" in map(canonical_label, said))
    no_mention = _NO_MENTION - ({"-"} if "+" in said else set())

    def answer(cell: str) -> str:
        if cell == NOT_YET:
            return UNANSWERED
        if is_flag:
            return TAGGED if truth(cell) else NOT_MENTIONED
        return NOT_MENTIONED if canonical_label(cell) in no_mention else cell

    answers = {cell: answer(plain) for cell, plain in bare.items()}
    return [answers[cell] for cell in cells]


def read_tags(cells: Sequence[str], place: str) -> Aspects:
    """Each tag is an aspect with no polarity.

    >>> read_tags(["price;sound", '["Price"]', "", "?", "price"], "")
    {'price': ['yes', 'yes', 'none', '', 'yes'], 'sound': ['yes', 'none', 'none', '', 'none']}
    """
    lists = [None if cell.strip() == NOT_YET else tags_in(cell) for cell in cells]
    spelt = iter(merge_spellings([tag for tags in lists for tag in tags or ()])[0])
    sets = [None if tags is None else {next(spelt) for _ in tags} for tags in lists]
    _check_count(names := sorted(set().union(*filter(None, sets))), place)
    return {
        name: [UNANSWERED if s is None else TAGGED if name in s else NOT_MENTIONED for s in sets]
        for name in names
    }


def tags_in(cell: str) -> list[str]:
    """
    >>> tags_in("price, sound"), tags_in('["sound, bass", "fit"]'), tags_in("['a']"), tags_in("[]")
    (['price', 'sound'], ['sound, bass', 'fit'], ['a'], [])
    """
    parts = _BETWEEN_TAGS.split(cell)
    if (cell := cell.strip()).startswith("[") and cell.endswith("]"):
        try:
            parts = list(map(cell_text, json.loads(cell)))
        except (ValueError, RecursionError):  # As Python or NumPy prints a list.
            parts = re.split(r"""[,'"]""", cell[1:-1])
    return [part.strip() for part in parts if canonical_label(part) not in _NO_MENTION]


def _check_count(aspects: Sized, place: str) -> None:
    if len(aspects) > limits.MAX_ASPECTS:
        raise InputError(
            f"{place}: has {len(aspects):,} aspects or tags, and the limit is "
            f"{limits.MAX_ASPECTS}. Check the column, or merge the rarer ones."
        )


def checked_aspects(columns: Mapping[str, Sequence[str]], place: str) -> Aspects:
    """On a checked sheet, a row with no aspect filled in is not yet checked.

    >>> checked_aspects({"food": ["neg", "", ""], "wifi": ["", "none", ""]}, "")
    {'food': ['neg', 'none', ''], 'wifi': ['none', 'none', '']}
    """
    begun = [any(map(str.strip, row)) for row in zip(*columns.values(), strict=True)]
    marked = {
        name: [cell if is_begun else NOT_YET for cell, is_begun in zip(cells, begun, strict=True)]
        for name, cells in columns.items()
    }
    return read_aspects(marked, place)
