"""Every n-gram of every document, counted with no sight of labels or folds."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count

import numpy as np
import scipy  # noqa: F401 (reading `Counts` from the cache resolves `SparseMatrix` here)

from twothumbs.features.ngrams.counting import Counting
from twothumbs.features.ngrams.units import UNITS, Runs, Unit
from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.ngrams import NgramFinder, learn_ngrams, tally
from twothumbs.text.table import Block, TokenTable, offsets_of
from twothumbs.text.tokens import Tokens
from twothumbs.vectors import SparseMatrix, SparseRows, stacked


@dataclass(frozen=True, eq=False)
class NgramBlock:
    """The n-grams of one order, each a row of indices into the sorted `types`."""

    types: list[str]
    rows: np.ndarray

    def units(self, row: int) -> list[str]:
        return [self.types[i] for i in self.rows[row]]

    def locate(self, table: TokenTable) -> np.ndarray:
        """For each token, the n-gram that starts there, or -1."""
        return self._finder.find(table.recode(self.numbers), table.offsets)

    def keep(self, kept: np.ndarray) -> "NgramBlock":
        rows = self.rows[kept]
        used = np.bincount(rows.ravel(), minlength=len(self.types)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return NgramBlock([self.types[i] for i in np.flatnonzero(used)], renumbered[rows])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.types, count()))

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

    def runs(self, tokens: Tokens) -> Runs:
        return self.unit.runs(tokens, self.counting)

    def count(self, runs: Runs, places: list[np.ndarray] | None = None) -> SparseMatrix:
        """Count the known n-grams of some documents. `places` saves locating them again."""
        blocks = map_on_cores(partial(self.tally, places or self.locate(runs)), runs.blocks)
        by_run = stacked(blocks, self.starts[-1])
        if runs.occurrences is None:
            return by_run
        # A product leaves each row unsorted, and transposing it back sorts them in linear time.
        return (by_run.T.tocsr() @ runs.occurrences.T.tocsr()).T.tocsr()

    def locate(self, runs: Runs) -> list[np.ndarray]:
        return [block.locate(table) for block, table in zip(self.blocks, runs.tables, strict=True)]

    def tally(self, places: list[np.ndarray], block: Block) -> SparseRows:
        """The counts of a block of runs, given what `locate` found."""
        return tally(places, block, self.starts[:-1].tolist())

    def known_words(self, tokens: Tokens) -> np.ndarray:
        """For each document, how many of its words the lowest order's n-grams have seen."""
        return self.unit.known_words(tokens, self.counting, self.blocks[0].numbers)


@dataclass(frozen=True, eq=False)
class Counts:
    vocabulary: NgramVocabulary
    values: SparseMatrix


def count_ngrams(tokens: Tokens, counting: Counting) -> Counts:
    runs, blocks, places = UNITS[counting.unit].runs(tokens, counting), [], []
    for order, table in zip(counting.orders, runs.tables, strict=True):
        rows, at = learn_ngrams(table, order)
        blocks.append(NgramBlock(table.types, rows))
        places.append(at)
    vocabulary = NgramVocabulary(counting, blocks)
    return Counts(vocabulary, vocabulary.count(runs, places))
