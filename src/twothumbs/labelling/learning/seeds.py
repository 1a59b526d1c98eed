"""Example texts for each class, which stand in for answers until there are some."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import snowballstemmer

from twothumbs.project.store import Class
from twothumbs.tables.labels import canonical_label, class_values

_TEMPLATES = ("{}", "{}.", "This is about {}.", "It is {}.", "My review: {}")
_WORD = re.compile(r"[^\W\d]+")
_SHORTEST_PREFIX = 5
_ENDINGS = r"(?:\w?(?:s|ed|ing)|y)?"
_UNSPACED_SCRIPTS = "\u0e00"
_COMMONEST = 0.2
_LEAST_ENGLISH = 0.2
"""About half the words of English reviews are in the seeds, and under a tenth of others'."""


@dataclass(frozen=True)
class Polarity:
    names: list[str]
    """Other names for it."""
    sentences: list[str]
    words: str


class Seeds(NamedTuple):
    """Some examples of one class."""

    label: int
    texts: list[str]
    weight: float
    """Of all of them together."""


@cache
def polarities() -> dict[str, Polarity]:
    tables = tomllib.loads((files(__package__) / "seeds.toml").read_text("utf-8"))
    return {name: Polarity(**table) for name, table in tables.items()}


def polarities_of(names: Sequence[str]) -> list[str | None]:
    """What each class means, if that is a polarity. Numbers run from negative to positive.

    >>> polarities_of(["Negative", "happy", "spam"]), polarities_of("12345")
    (['neg', 'pos', None], ['neg', 'neg', 'neu', 'pos', 'pos'])
    """
    if values := class_values(names):
        middle = (min(values) + max(values)) / 2
        return ["neg" if each < middle else "pos" if each > middle else "neu" for each in values]
    meant = {name: key for key, its in polarities().items() for name in (key, *its.names)}
    return [meant.get(canonical_label(name)) for name in names]


def seeds_for(classes: Sequence[Class], words_weigh: float, english: bool) -> Iterator[Seeds]:
    """Each class weighs the same. Without `english`, only the user's own words are examples."""
    meanings = polarities_of([each.first_name for each in classes])
    for label, (each, meaning) in enumerate(zip(classes, meanings, strict=True)):
        parts = [(described(each.name, each.description), 1.0)]
        if meaning and english:
            known, own = polarities()[meaning], each.description or meanings.count(meaning) > 1
            parts = [(known.sentences, 1), (known.words.split(), words_weigh)]
            parts += [(described(each.name, each.description), 0.3)] if own else []
        total = sum(weight for _, weight in parts)
        yield from (Seeds(label, texts, weight / total) for texts, weight in parts)


def described(name: str, description: str) -> list[str]:
    """Texts that say a name, its description, and each thing that the description lists."""
    listed = (each.strip() for each in re.split(r"[,;]| or ", description))
    phrases = dict.fromkeys(filter(None, [name.replace("_", " "), description, *listed]))
    return [template.format(phrase) for phrase in phrases for template in _TEMPLATES]


def keyword_hits(name: str, description: str, texts: Sequence[str]) -> np.ndarray:
    """Which texts have a word of an aspect's name or description, in any form.

    >>> texts = ["Delivered today", "Later", "LOST!", "Fine", "Good"]
    >>> keyword_hits("delivery", "late or lost", texts).tolist()
    [True, False, True, False, False]
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    def hits(word: str) -> np.ndarray:
        stem = snowballstemmer.stemmer("english").stemWord(word)
        stem = stem if word.startswith(stem) else stem[:-1]  # That of "delivery" ends in i.
        pattern = rf"\b{stem}" if len(stem) >= _SHORTEST_PREFIX else rf"\b{stem}{_ENDINGS}\b"
        search = re.compile(pattern if word[0] < _UNSPACED_SCRIPTS else word, re.IGNORECASE).search
        return np.array([bool(search(text)) for text in texts])

    named, all_words = (
        _WORD.findall(each.lower().replace("_", " ")) for each in (name, f"{name} {description}")
    )
    found = {w: hits(w) for w in all_words if w not in ENGLISH_STOP_WORDS or [w] == named}
    # A word such as "flight" is in the names of several aspects, and in reviews about any.
    used = {word: each for word, each in found.items() if each.any()}
    rarer = [each for word, each in used.items() if each.mean() <= _COMMONEST or [word] == named]
    return np.any([np.zeros(len(texts), bool), *(rarer or used.values())], axis=0)


def is_english(texts: Sequence[str]) -> bool:
    """
    >>> is_english(["It broke in a week."]), is_english(["Es war nach einer Woche kaputt."])
    (True, False)
    """
    seeds = (text for each in polarities().values() for text in (*each.sentences, each.words))
    known = {word for text in seeds for word in _WORD.findall(text.lower()) if len(word) > 1}
    words = [word for text in texts for word in _WORD.findall(text[:500].lower())]
    return sum(word in known for word in words) >= _LEAST_ENGLISH * len(words)
