"""Labels and ratings: their spellings, their order and their values as numbers."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.tables.answers.wrapping import unwrapped, visible

POLARITIES = {
    spelling: word[:3]
    for word in ("negative", "neutral", "positive")
    for spelling in (word, word[:3])
}
IN_FULL = {short: word for word, short in POLARITIES.items() if word != short}
NO_CLASS_FITS = "?"
"""The answer for a review that a person read, and could not give a label."""
UNLABELLED = {"unsup", "unsupervised", "unlabelled", "unlabeled"}
_SPREADSHEET_ERRORS = {"#n/a", "#value!", "#ref!", "#name?", "#div/0!", "#num!", "#error!"}
MISSING = {"", "-", "?", "n/a", "na", "nan", "null", *_SPREADSHEET_ERRORS}
_EMPTY_LIST = re.compile(r"""\s*\[ ?(""|'')? ?\]\s*""")
_JOINERS = re.compile(r"[#;|]"), re.compile(r","), re.compile(r"[/+&]| and ")
_NUMBER = r"(?:\d{1,20}(?:[.,]\d{1,20})?|[.,]\d{1,20})(?:e[-+]?\d\d?)?"
RATING = re.compile(
    rf"(?:rated |(?:rating|score): ?|별점? ?)?"
    # Japanese and Korean put the scale first: 5つ星のうち4.0.
    rf"(?:(?P<scale_first>{_NUMBER}) ?(?:つ星のうち|点満点中|[점개] ?(?:만점에|중)) ?)?"
    rf"(?:[星★☆](?=\d))?(?P<value>[-+−]?{_NUMBER})\s*+"
    rf"(?:(?:/|out of|of|von|sur|de|su|van)\s*(?P<scale>{_NUMBER})|(?P<percent>%))?\s*"
    r"(?:-?stars?|sterne?n?|étoiles?|estrell?as?|stell[ae]|sterren|[つ颗顆]?星|[つ点分점개★*])?"
    r"|(?P<stars>[★⭐]+)☆*",
    re.IGNORECASE,
)
_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+[/.]\d+[/.]\d+|\d\d?[-. ]+[a-z]{3}|[a-z]{3}-\d\d")
_DATED = "Excel turns ratings such as 6/10 into dates. Write 6 alone, or format the column as text."


def canonical_label(label: str) -> str:
    """What the spellings of one label have in common.

    >>> canonical_label(" Positive"), canonical_label("1.0")
    ('pos', '1')
    """
    if len(label) < 1000:  # A text may be tried as a label, and normalising is not linear.
        label = unicodedata.normalize("NFKC", label)
    label = " ".join(label.split()).casefold()
    label = re.sub(r"(?<=\w)\.$", "", label).replace("−", "-")
    whole = re.fullmatch(r"\+?(-?\d+)([.,]0+)?(e\+00)?", label)
    return whole[1] if whole else POLARITIES.get(label, label)


def bare_label(label: str) -> str:
    """A label without the list, emphasis or quotes that a tool put around it.

    >>> bare_label('["pos"]'), bare_label("**pos**"), bare_label("[]"), bare_label("['a', 'b']")
    ('pos', 'pos', '', "['a', 'b']")
    """
    return "" if _EMPTY_LIST.fullmatch(label) else unwrapped(visible(label))


def holds_several(label: str, others: Collection[str]) -> bool:
    """Whether a cell joins several labels. `others` are its column's canonical labels.

    A comma or an "and" may be part of a name, so those count only between known labels.

    >>> [holds_several(each, {"home"}) for each in ("price;sound", "pos/neg", "Home & Garden")]
    [True, True, False]
    """
    if label.startswith("[") and label.endswith("]"):
        return True
    sure, comma, doubtful = (
        [canonical_label(part) for part in joiner.split(html.unescape(label)) if part.strip()]
        for joiner in _JOINERS
    )

    def is_known(part: str) -> bool:
        return part in others or part in POLARITIES

    return not read_rating(label) and (
        len(sure) > 1
        or (len(comma) > 1 and any(map(is_known, comma)))
        or (len(doubtful) > 1 and all(map(is_known, doubtful)))
    )


def mapping_as_text(mapping: Mapping[Any, Any] | None) -> dict[str, str]:
    """A caller may give labels as numbers, but those of a file are text."""
    return {str(old): str(new) for old, new in (mapping or {}).items()}


def in_any_spelling(mapping: Mapping[str, str]) -> dict[str, str]:
    """The same mapping, to be looked up by `canonical_label`."""
    return {canonical_label(old): new for old, new in mapping.items()}


def missing_among(labels: Iterable[str]) -> set[str]:
    """Those that stand for no label. A dash does, unless there is a plus too.

    >>> missing_among(["N/A", "-", "+"])
    {'N/A'}
    """
    spellings = {label: label.strip().casefold() for label in set(labels)}
    no_label = (MISSING | UNLABELLED) - ({"-"} if "+" in spellings.values() else set())
    return {label for label, spelling in spellings.items() if spelling in no_label}


def in_class_order(labels: Iterable[str]) -> list[str]:
    """The distinct labels: by value if all are numbers, and else so that negative comes first.

    >>> in_class_order(["Positive", "negative"]), in_class_order(["10", "2", "-1"])
    (['negative', 'Positive'], ['-1', '2', '10'])
    """
    classes = sorted(set(labels), key=lambda name: (name != "-", canonical_label(name), name))
    values = class_values(classes)
    return [name for _, name in sorted(zip(values, classes, strict=True))] if values else classes


def class_values(classes: Iterable[str]) -> list[float] | None:
    """The number that each class stands for, or None unless each is a number or a rating.

    >>> class_values(["1", "2.5", "4 stars"]), class_values(["1", "good"])
    ([1.0, 2.5, 4.0], None)
    """
    values = []
    for name in classes:
        if (rating := read_rating(name)) is None:
            return None
        values.append(rating.value)
    return values


def count_classes(labels: Iterable[str]) -> dict[str, int]:
    counts = Counter(labels)
    return {label: counts[label] for label in in_class_order(counts)}


def merge_spellings(labels: Sequence[str]) -> tuple[list[str], list[str]]:
    """Spell each label in its commonest way. Returns the labels, and notes of what was merged.

    >>> merge_spellings(["Good", "good ", "good", "BAD"])[0]
    ['good', 'good', 'good', 'BAD']
    """
    counts = Counter(label.strip() for label in labels)
    spellings = defaultdict(list)
    for label in sorted(counts, key=lambda label: (counts[label], label), reverse=True):
        spellings[canonical_label(label)].append(label)
    chosen = {label: same[0] for same in spellings.values() for label in same}
    notes = [
        f'Merged {listed(others)} ({sum(map(counts.__getitem__, others)):,}) into "{first}".'
        for first, *others in spellings.values()
        if others
    ]
    return [chosen[label.strip()] for label in labels], notes


def numbers_by_spelling(classes: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int]:
    """Each class's number, under its canonical label and under those that are mapped to it."""
    own = {canonical_label(label): number for number, label in enumerate(classes)}
    return own | {canonical_label(old): own[canonical_label(new)] for old, new in mapping.items()}


def match_labels(
    labels: Iterable[str], classes: Sequence[str], mapping: dict[str, str]
) -> list[str]:
    """Spell a test set's labels as a model's classes are spelt.

    >>> match_labels(["positive", "0"], ["NEG", "POS"], {"0": "neg"})
    ['POS', 'NEG']
    """
    labels = list(labels)
    for source, target in mapping.items():
        if canonical_label(target) not in map(canonical_label, classes):
            raise InputError(
                f'"{source}" is mapped to "{target}", which is not a class of the model. '
                f"Map it to one of {listed(classes)}."
            )
    known = numbers_by_spelling(classes, mapping)
    meanings = {label: canonical_label(label) for label in set(labels)}
    if unknown := sorted(label for label, meant in meanings.items() if meant not in known):
        raise InputError(
            f"The model's classes are {listed(classes)}, but the test set has {listed(unknown)}. "
            "Say which is which with --map FROM=TO, once for each label (in a study, the key map)."
        )
    return [classes[known[meanings[label]]] for label in labels]


class Rating(NamedTuple):
    value: float
    scale: float | None
    """The highest rating, where the cell states it."""


def read_rating(cell: str) -> Rating | None:
    """
    >>> read_rating("6/10"), read_rating("PG-13")
    (Rating(value=6.0, scale=10.0), None)
    """
    spelt = unicodedata.normalize("NFKC", cell.strip()[:200]).replace("\ufe0f", "").casefold()
    if not (match := RATING.fullmatch(_WORD.sub(lambda word: str(_WORDS.index(word[0])), spelt))):
        return None
    value = _number(match["value"]) if match["value"] else float(len(match["stars"]))
    scale = "100" if match["percent"] else match["scale"] or match["scale_first"]
    return Rating(value, _number(scale) if scale else None)


def parse_ratings(cells: Sequence[str], row: Callable[[int], object]) -> list[float | None]:
    """A column's ratings on its own scale. `row` gives a position's number, for messages.

    >>> parse_ratings(["8", "6/10", "4,5", "Two stars", ""], str)
    [8.0, 6.0, 4.5, 2.0, None]
    """
    values: dict[str, float | None] = dict.fromkeys(cells)
    scales: dict[float, str] = {}
    for cell in values:
        if rating := read_rating(cell):
            values[cell] = rating.value
            if rating.scale:
                scales.setdefault(rating.scale, cell)
        elif (spelt := unicodedata.normalize("NFKC", cell.strip()[:200]).lower()) not in MISSING:
            fix = _DATED if _DATE.fullmatch(spelt) else "Write 8, 4.5 or 6/10, or leave it empty."
            raise InputError(f'row {row(cells.index(cell))}: "{cell[:60]}" is not a rating. {fix}')
    if len(scales) > 1:
        examples = listed(list(scales.values()))
        raise InputError(f"ratings such as {examples} are on different scales. Put them on one.")
    return [values[cell] for cell in cells]


def _number(digits: str) -> float:
    return float(digits.replace(",", ".").replace("−", "-"))
