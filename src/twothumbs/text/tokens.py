"""Texts as the n-gram features take them: supplied tokens are kept as they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError
from twothumbs.progress import Progress, silent
from twothumbs.text.table import TokenTable
from twothumbs.text.tokenize import split_tokens, tokenize
from twothumbs.text.words import Convention

CASED = Convention()


@dataclass(frozen=True, eq=False)
class Tokens:
    words: TokenTable
    convention: Convention
    """How to cut raw text so that it matches `words`."""
    tags: TokenTable | None = None


def corpus_tokens(corpus: Corpus, progress: Progress = silent) -> Tokens:
    if not corpus.pretokenized:
        return Tokens(tokenize(corpus.texts, CASED, progress), CASED)
    words = split_tokens(corpus.texts)
    tags = split_tokens(corpus.tags) if corpus.tags else None
    return Tokens(words, Convention.of(words.types), tags)


def text_tokens(texts: Sequence[str], pretokenized: bool, convention: Convention = CASED) -> Tokens:
    return Tokens(split_tokens(texts) if pretokenized else tokenize(texts, convention), convention)


def as_texts(texts: Iterable[str]) -> list[str]:
    """Check what a caller gave as texts. Iterating over one string would give its letters."""
    if isinstance(texts, str | bytes):
        raise InputError("Expected several texts, but got one string. Put it in a list.")
    if getattr(texts, "ndim", 1) != 1:
        raise InputError("Expected one column of texts, but got a table. Choose its text column.")
    listed = list(texts)
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(
                f"Expected strings, but text {row} is of type {type(text).__name__}. "
                "Join any tokens with spaces, and drop any missing values."
            )
    return listed
