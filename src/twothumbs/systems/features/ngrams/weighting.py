"""Which columns exist and what they weigh, learned from the training rows."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import scipy

from twothumbs.core.errors import UnsuitableError
from twothumbs.core.machine_code import Float64s, Int32s, Int64s, kernel
from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.core.vectors import SparseMatrix, with_values
from twothumbs.corpus.tokens.table import cut_evenly, offsets_of
from twothumbs.systems.features.ngrams.counts import Counts, NgramVocabulary
from twothumbs.systems.features.ngrams.settings import NgramSettings

_ENTRIES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Weighting:
    columns: np.ndarray | None
    """The columns that are kept, or None for all."""
    presence: bool
    idf: np.ndarray | None

    def apply(self, counts: SparseMatrix) -> SparseMatrix:
        kept = counts if self.columns is None else counts[:, self.columns]
        return with_values(kept, self.weigh(kept.data, kept.indices))

    def apply_to_rows(self, counts: SparseMatrix, rows: np.ndarray) -> SparseMatrix:
        """As `apply(counts[rows])`, in a kernel."""
        columns = np.arange(counts.shape[1]) if self.columns is None else self.columns
        worth = self._worth(np.arange(counts.data.max(initial=0) + 1).clip(min=1))
        factors = np.ones(len(columns)) if self.idf is None else self.idf
        return weighed(counts, rows, columns, worth, factors)

    def weigh(self, counts: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What some counts are worth, each in its own one of the kept columns."""
        values = self._worth(counts)
        if self.idf is not None:
            values *= self.idf.take(columns)
        return values

    def narrow(self, vocabulary: NgramVocabulary) -> tuple[NgramVocabulary, "Weighting"]:
        """The vocabulary of the kept columns alone, and the same weighting for its counts."""
        kept = vocabulary if self.columns is None else vocabulary.keep(self.columns)
        return kept, replace(self, columns=None)

    def _worth(self, counts: np.ndarray) -> np.ndarray:
        values = np.ones(len(counts)) if self.presence else counts.astype(np.float64)
        if self.idf is not None:
            np.log(values, out=values)
            values += 1
        return values


def learn_weighting(counts: Counts, rows: np.ndarray, features: NgramSettings) -> Weighting:
    totals, holding = column_totals(counts.values, rows)
    if features.select_on == "corpus":
        totals = counts.values.sum(axis=0)
    columns = np.concatenate(
        [
            start + _select(totals[start:end], features)
            for start, end in pairwise(counts.vocabulary.starts)
        ]
    ).astype(np.int32)
    if not len(columns):
        raise UnsuitableError(
            f"no n-gram of order {list(features.orders)} occurs {features.min_count} or more "
            "times in the training documents. Lower min_count or the orders."
        )
    idf = None
    if features.weight == "tfidf":
        idf = 1 + np.log((1 + len(rows)) / (1 + holding[columns]))
    return Weighting(columns, features.weight == "presence", idf)


def _select(totals: np.ndarray, features: NgramSettings) -> np.ndarray:
    frequent = np.flatnonzero(totals >= features.min_count)
    if features.top_k is None:
        return frequent
    # Columns are in alphabetical order, so a stable sort always breaks ties at the cut alike.
    return np.sort(frequent[np.argsort(-totals[frequent], kind="stable")[: features.top_k]])


def column_totals(counts: SparseMatrix, rows: np.ndarray) -> tuple[Int64s, Int64s]:
    """For each column, its sum over these rows, and how many of them hold it."""
    sums = np.zeros((counts.shape[1], 2), np.int64)
    _add_up(*_spans(counts, rows), sums)
    return sums[:, 0], sums[:, 1]


def weighed(
    counts: SparseMatrix, rows: np.ndarray, columns: np.ndarray, worth: Float64s, factors: Float64s
) -> SparseMatrix:
    """These rows and rising columns, with each count's `worth` times its column's factor."""
    places = np.full(counts.shape[1], -1, np.int32)
    places[columns] = np.arange(len(columns))
    numbers, held, starts, ends, _ = _spans(counts, rows)
    room = offsets_of(ends - starts)
    values, kept = np.empty(room[-1]), np.empty(room[-1], np.int32)

    def fill(block: tuple[int, int]) -> tuple[int, np.ndarray]:
        """It starts where it would if no column were dropped, so it need wait for no other."""
        (first, last), at = block, room[block[0]]
        spans = numbers, held, starts[first:last], ends[first:last], last - first
        offsets = np.zeros(last - first + 1, np.int64)
        _weigh(*spans, places, worth, factors, values[at:], kept[at:], offsets)
        return at, offsets

    size, row_ends = 0, [np.zeros(1, np.int64)]
    for at, own in map_on_cores(fill, pairwise(cut_evenly(room, _ENTRIES_AT_ONCE))):
        if at > size:
            for array in values, kept:
                array[size : size + own[-1]] = array[at : at + own[-1]]
        row_ends.append(size + own[1:])
        size += own[-1]
    # scikit-learn's solvers take 32-bit indices only.
    narrowest = np.int32 if size < 2**31 else np.int64
    parts = values[:size], kept[:size], np.concatenate(row_ends).astype(narrowest)
    return scipy.sparse.csr_array(parts, shape=(len(rows), len(columns)))


def _spans(counts: SparseMatrix, rows: np.ndarray) -> tuple[Int32s, Int32s, Int64s, Int64s, int]:
    values, columns = (np.asarray(each, np.int32) for each in (counts.data, counts.indices))
    offsets = counts.indptr.astype(np.int64)
    return values, columns, offsets[:-1][rows], offsets[1:][rows], len(rows)


@kernel
def _add_up(
    counts: Int32s, columns: Int32s, starts: Int64s, ends: Int64s, rows: int, sums: Int64s
) -> int:
    for row in range(rows):
        for at in range(starts[row], ends[row]):
            sums[2 * columns[at]] += counts[at]
            sums[2 * columns[at] + 1] += 1
    return rows


@kernel
def _weigh(
    counts: Int32s,
    columns: Int32s,
    starts: Int64s,
    ends: Int64s,
    rows: int,
    places: Int32s,
    worth: Float64s,
    factors: Float64s,
    values: Float64s,
    kept: Int32s,
    offsets: Int64s,
) -> int:
    size = 0
    for row in range(rows):
        for at in range(starts[row], ends[row]):
            # A dropped column is written over, since the processor could not guess a branch.
            kept[size] = place = places[columns[at]]
            values[size] = worth[counts[at]] * factors[max(place, 0)]
            size += place >= 0
        offsets[row + 1] = size
    return size
