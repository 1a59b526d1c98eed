"""A corpus's tokens, which the audit, the features and the analysis all share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.task import Task
from twothumbs.corpus.corpus import Texts
from twothumbs.corpus.tokens.table import TokenTable, offsets_of
from twothumbs.corpus.tokens.tokenize import LOWER_CASE, split_tokens, tokenize
from twothumbs.corpus.tokens.words import Convention, strip_markup

CASED = Convention()


@dataclass(frozen=True, eq=False)
class Tokens:
    words: TokenTable
    """With their case, if that was asked for. Those that came with the corpus are as they came."""
    convention: Convention
    """How to tokenise raw text so that it matches `words`."""
    tags: TokenTable | None = None
    retokenised: TokenTable | None = None
    """For a corpus that came tokenised: its `plain` form."""

    @cached_property
    def folded(self) -> TokenTable:
        """The words in lower case."""
        return self.words.map_types(self.convention.lower)

    @property
    def plain(self) -> TokenTable:
        """In lower case and as raw text gives them, so that any two corpora can be compared."""
        return self.folded if self.retokenised is None else self.retokenised


def tokenising(corpus: Texts, *, cased: bool = False) -> Task[Tokens]:
    """Most work has no use for case, and is spared a second table of tokens."""
    if cased and not corpus.pretokenized:
        return Task("Tokenising the corpus with its case", corpus_tokens, corpus, True)
    return Task("Tokenising the corpus", corpus_tokens, corpus)


def corpus_tokens(corpus: Texts, cased: bool = False, progress: Progress = silent) -> Tokens:
    if not corpus.pretokenized:
        return Tokens(tokenize(corpus.texts, CASED if cased else LOWER_CASE, progress), CASED)
    words = split_tokens(corpus.texts)
    tags = split_tokens(corpus.tags) if corpus.tags else None
    convention = Convention.of(words.types)
    return Tokens(words, convention, tags, _as_if_raw(words, corpus.texts, convention))


def convention_of(tokens: Tokens) -> Convention:
    return tokens.convention


def plain_tokens(tokens: Tokens) -> TokenTable:
    return tokens.plain


def plain_convention(convention: Convention) -> Convention:
    """The convention of `Tokens.plain`."""
    return replace(convention, split_clitics=True, treebank_escapes=False, lowercase=True)


def _as_if_raw(words: TokenTable, texts: list[str], convention: Convention) -> TokenTable:
    """Tokenise each type, and not each text. But a tag can span tokens, so its text goes whole."""
    marked = [row for row, text in enumerate(texts) if "<" in text and strip_markup(text) != text]
    pieces = tokenize([*words.types, *(texts[row] for row in marked)], plain_convention(convention))
    whole = np.arange(len(words.types), len(pieces), dtype=np.int32)
    # Each marked text is added as a document of one piece, which then takes its place.
    extended = np.concatenate([words.ids, whole])
    lengths = np.concatenate([words.lengths, np.ones(len(marked), int)])
    rows = np.arange(len(words))
    rows[marked] = len(words) + np.arange(len(marked))
    return TokenTable([], extended, offsets_of(lengths)).select(rows).expand(pieces)
