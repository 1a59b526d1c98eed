"""N-grams as integer arithmetic: each is the number of its prefix, paired with its last token."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from twothumbs.text.table import TokenTable

_SHIFT = 31  # A token id fits in this many bits.


def learn_ngrams(
    table: TokenTable, order: int, min_count: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """List the n-grams that occur `min_count` times, as sorted rows of type ids.

    Also give, for each token, the row of the n-gram that starts there, or -1.
    """
    grams = np.arange(len(table.types), dtype=np.int32)[:, None]
    grams, at = _drop_rare(grams, table.ids, min_count)
    for length in range(1, order):
        keys, fits = _extend(at, table.ids, table.offsets, length)
        rows, distinct = pd.factorize(keys, sort=True)
        last = (distinct & (1 << _SHIFT) - 1).astype(np.int32)
        grams = np.column_stack([grams[distinct >> _SHIFT], last])
        grams, at = _drop_rare(grams, _scatter(rows, fits), min_count)
    return grams, at


def tally(at: np.ndarray, table: TokenTable, columns: int) -> csr_array:
    """Count by document what starts at each of the table's tokens. -1 is nothing."""
    # One sort of (document, n-gram) pairs is several times faster than SciPy's sort of each row.
    firsts = np.arange(len(table) + 1) << 32
    cells = (np.repeat(firsts[:-1], table.lengths) + at)[at >= 0]
    cells, counts = np.unique(cells, return_counts=True)
    # scikit-learn's solvers take 32-bit indices only. Narrowing a cell leaves its n-gram.
    parts = (part.astype(np.int32) for part in (counts, cells, cells.searchsorted(firsts)))
    return csr_array(tuple(parts), shape=(len(table), columns))


class NgramFinder:
    """Finds the rows of `grams` in new text."""

    def __init__(self, grams: np.ndarray) -> None:
        self._levels = []
        prefixes = np.zeros(len(grams), dtype=np.int64)
        for tokens in grams.T:
            # Numbered by first appearance, so at the last level each n-gram gets its own row.
            prefixes, distinct = pd.factorize(prefixes << _SHIFT | tokens)
            self._levels.append(pd.Index(distinct))

    def find(self, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """For each token, the row that starts there, or -1. Unknown tokens are given as -1."""
        at = self._levels[0].get_indexer(ids.astype(np.int64)).astype(np.int32)
        for length, level in enumerate(self._levels[1:], start=1):
            keys, fits = _extend(at, ids, offsets, length)
            at = _scatter(level.get_indexer(keys), fits)
        return at


def _extend(
    at: np.ndarray, ids: np.ndarray, offsets: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Pair each n-gram of `length` with the next token, where its document has a known one."""
    following = np.full_like(ids, -1)
    following[:-length] = ids[length:]
    ends = offsets[1:] - length
    following[ends[ends >= offsets[:-1]]] = -1
    fits = (at >= 0) & (following >= 0)
    keys = at[fits].astype(np.int64)
    keys <<= _SHIFT
    keys |= following[fits]
    return keys, fits


def _scatter(rows: np.ndarray, fits: np.ndarray) -> np.ndarray:
    at = np.full(len(fits), -1, dtype=np.int32)
    at[fits] = rows
    return at


def _drop_rare(grams: np.ndarray, at: np.ndarray, min_count: int) -> tuple[np.ndarray, np.ndarray]:
    # The spare last slot is where -1 lands. Unlike bincount, add.at makes no int64 copy of `at`.
    counts = np.zeros(len(grams) + 1, dtype=np.int64)
    np.add.at(counts, at, 1)
    kept = counts >= min_count
    kept[-1] = False
    renumbered = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
    return grams[kept[:-1]], renumbered[at]
