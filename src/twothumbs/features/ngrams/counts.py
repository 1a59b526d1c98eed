"""Every n-gram of every document, counted with no sight of labels or folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from twothumbs.errors import InputError
from twothumbs.features.ngrams.settings import Counting
from twothumbs.text.marking import mark, negated, quarters, stem
from twothumbs.text.ngrams import NgramFinder, learn_ngrams
from twothumbs.text.table import TokenTable, offsets_of
from twothumbs.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Grams:
    """The n-grams of one order, each a row of indices into the sorted `types`."""

    types: list[str]
    rows: np.ndarray

    def name(self, row: int) -> str:
        return " ".join(self.types[i] for i in self.rows[row])

    def locate(self, table: TokenTable) -> np.ndarray:
        """For each token, the n-gram that starts there, or -1."""
        return self._finder.find(table.recode(self.types), table.offsets)

    def keep(self, kept: np.ndarray) -> "Grams":
        rows = self.rows[kept]
        used = np.bincount(rows.ravel(), minlength=len(self.types)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return Grams([self.types[i] for i in np.flatnonzero(used)], renumbered[rows])

    @cached_property
    def _finder(self) -> NgramFinder:
        return NgramFinder(self.rows)


@dataclass(frozen=True, eq=False)
class NgramVocabulary:
    """Names the columns of a count matrix: one block of them for each order."""

    counting: Counting
    blocks: list[Grams]

    @property
    def starts(self) -> np.ndarray:
        """The first column of each block, then the number of columns."""
        return offsets_of([len(block.rows) for block in self.blocks])

    def names(self, columns: np.ndarray | None = None) -> list[str]:
        """The n-grams of the given columns, or of all."""
        starts = self.starts
        columns = np.arange(starts[-1]) if columns is None else columns
        blocks = np.searchsorted(starts, columns, side="right") - 1
        rows = columns - starts[blocks]
        return [self.blocks[block].name(row) for block, row in zip(blocks, rows, strict=True)]

    def keep(self, columns: np.ndarray) -> "NgramVocabulary":
        """Keep only the given columns, which are in increasing order."""
        starts = self.starts
        blocks = [
            block.keep(columns[(start <= columns) & (columns < end)] - start)
            for block, start, end in zip(self.blocks, starts, starts[1:], strict=False)
        ]
        return NgramVocabulary(self.counting, blocks)

    def locate(self, tokens: Tokens) -> list[np.ndarray]:
        """For each order and each token, the n-gram of that block that starts there, or -1."""
        tables = counted_tables(tokens, self.counting)
        return [block.locate(table) for block, table in zip(self.blocks, tables, strict=True)]

    def count(self, tokens: Tokens) -> csr_array:
        """Count the known n-grams of new documents."""
        tables = counted_tables(tokens, self.counting)
        tallies = [
            _tally(block.locate(table), table, block)
            for block, table in zip(self.blocks, tables, strict=True)
        ]
        return hstack(tallies, format="csr")

    def known_words(self, tokens: Tokens) -> np.ndarray:
        """For each document, how many of its words the lowest order's n-grams have seen."""
        return counted_tables(tokens, self.counting)[0].count_words(self._words)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self.blocks[0].types)


@dataclass(frozen=True, eq=False)
class Counts:
    vocabulary: NgramVocabulary
    values: csr_array


def count_ngrams(tokens: Tokens, counting: Counting) -> Counts:
    blocks, tallies = [], []
    for order, table in zip(counting.orders, counted_tables(tokens, counting), strict=True):
        rows, at = learn_ngrams(table, order)
        blocks.append(Grams(table.types, rows))
        tallies.append(_tally(at, table, blocks[-1]))
    return Counts(NgramVocabulary(counting, blocks), hstack(tallies, format="csr"))


def counted_tables(tokens: Tokens, counting: Counting) -> list[TokenTable]:
    """The tokens of each order's n-grams. Negation and position mark unigrams only."""
    plain = tokens.words.map_types(str.lower) if counting.lowercase else tokens.words
    if counting.stem:
        plain = stem(plain, "porter" if counting.stem is True else counting.stem)
    if counting.pos_tags:
        tags = _tags(tokens)
        plain = mark(plain, tags.ids, [("", f"_{tag}") for tag in tags.types])
    marked = plain
    if counting.negation:
        marked = mark(marked, negated(tokens.words), [("", ""), ("NOT_", "")])
    if counting.position:
        marked = mark(marked, quarters(plain), [("", "@first"), ("", "@middle"), ("", "@last")])
    tables = [marked if order == 1 else plain for order in counting.orders]
    if counting.pos_filter:
        kept = _tags(tokens).where(lambda tag: tag.startswith(counting.pos_filter))
        tables = [table.keep_tokens(kept) for table in tables]
    return tables


def _tags(tokens: Tokens) -> TokenTable:
    if tokens.tags is None:
        raise InputError(
            "pos_tags and pos_filter need part-of-speech tags, and this text has none. "
            "Use .tag files that have a tag column."
        )
    return tokens.tags


def _tally(at: np.ndarray, table: TokenTable, block: Grams) -> csr_array:
    # One sort of (document, n-gram) pairs is several times faster than SciPy's sort of each row.
    firsts = np.arange(len(table) + 1) << 32
    cells = (np.repeat(firsts[:-1], table.lengths) + at)[at >= 0]
    cells, counts = np.unique(cells, return_counts=True)
    # scikit-learn's solvers take 32-bit indices only. Narrowing a cell leaves its n-gram.
    parts = (part.astype(np.int32) for part in (counts, cells, cells.searchsorted(firsts)))
    return csr_array(tuple(parts), shape=(len(table), len(block.rows)))
