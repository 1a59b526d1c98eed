"""Every n-gram of every document, counted with no sight of labels or folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from twothumbs.features.ngrams.counting import Counting
from twothumbs.features.ngrams.units import UNITS, Runs, Unit
from twothumbs.text.ngrams import NgramFinder, learn_ngrams, tally
from twothumbs.text.table import TokenTable, offsets_of
from twothumbs.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class NgramBlock:
    """The n-grams of one order, each a row of indices into the sorted `types`."""

    types: list[str]
    rows: np.ndarray

    def units(self, row: int) -> list[str]:
        return [self.types[i] for i in self.rows[row]]

    def locate(self, table: TokenTable) -> np.ndarray:
        """For each token, the n-gram that starts there, or -1."""
        return self._finder.find(table.recode(self.types), table.offsets)

    def keep(self, kept: np.ndarray) -> "NgramBlock":
        rows = self.rows[kept]
        used = np.bincount(rows.ravel(), minlength=len(self.types)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return NgramBlock([self.types[i] for i in np.flatnonzero(used)], renumbered[rows])

    @cached_property
    def _finder(self) -> NgramFinder:
        return NgramFinder(self.rows)


@dataclass(frozen=True, eq=False)
class NgramVocabulary:
    """Names the columns of a count matrix: one block of them for each order."""

    counting: Counting
    blocks: list[NgramBlock]

    @property
    def unit(self) -> Unit:
        return UNITS[self.counting.unit]

    @property
    def starts(self) -> np.ndarray:
        """The first column of each block, then the number of columns."""
        return offsets_of([len(block.rows) for block in self.blocks])

    def names(self, columns: np.ndarray | None = None) -> list[str]:
        """The n-grams of the given columns, or of all."""
        starts, join = self.starts, self.unit.joiner.join
        columns = np.arange(starts[-1]) if columns is None else columns
        blocks = np.searchsorted(starts, columns, side="right") - 1
        rows = columns - starts[blocks]
        return [join(self.blocks[b].units(row)) for b, row in zip(blocks, rows, strict=True)]

    def keep(self, columns: np.ndarray) -> "NgramVocabulary":
        """Keep only the given columns, which are in increasing order."""
        starts = self.starts
        blocks = [
            block.keep(columns[(start <= columns) & (columns < end)] - start)
            for block, start, end in zip(self.blocks, starts, starts[1:], strict=False)
        ]
        return NgramVocabulary(self.counting, blocks)

    def count(self, tokens: Tokens) -> csr_array:
        """Count the known n-grams of new documents."""
        runs = self.unit.runs(tokens, self.counting)
        tallies = [
            tally(block.locate(table), table, len(block.rows))
            for block, table in zip(self.blocks, runs.tables, strict=True)
        ]
        return _by_document(tallies, runs)

    def known_words(self, tokens: Tokens) -> np.ndarray:
        """For each document, how many of its words the lowest order's n-grams have seen."""
        return self.unit.known_words(tokens, self.counting, self._known_units)

    @cached_property
    def _known_units(self) -> frozenset[str]:
        return frozenset(self.blocks[0].types)


@dataclass(frozen=True, eq=False)
class Counts:
    vocabulary: NgramVocabulary
    values: csr_array


def count_ngrams(tokens: Tokens, counting: Counting) -> Counts:
    runs, blocks, tallies = UNITS[counting.unit].runs(tokens, counting), [], []
    for order, table in zip(counting.orders, runs.tables, strict=True):
        rows, at = learn_ngrams(table, order)
        blocks.append(NgramBlock(table.types, rows))
        tallies.append(tally(at, table, len(rows)))
    return Counts(NgramVocabulary(counting, blocks), _by_document(tallies, runs))


def _by_document(tallies: list[csr_array], runs: Runs) -> csr_array:
    by_run = hstack(tallies, format="csr")
    if runs.occurrences is None:
        return by_run
    # A product leaves each row unsorted, and transposing it back sorts them in linear time.
    return (by_run.T.tocsr() @ runs.occurrences.T.tocsr()).T.tocsr()
