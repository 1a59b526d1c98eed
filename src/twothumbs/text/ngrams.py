"""N-grams as integer arithmetic: each is the number of its prefix, paired with its last token."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.keys import KeyIndex, distinct, first_of_runs, in_order
from twothumbs.text.table import Block, TokenTable, blocks_of, offsets_of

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
        level = KeyIndex.of(_with_next(distinct, at, table.ids, table.offsets, length))
        last = (level.keys & (1 << _SHIFT) - 1).astype(np.int32)
        grams = np.column_stack([grams[level.keys >> _SHIFT], last])
        at = np.concatenate([*_with_next(level.find, at, table.ids, table.offsets, length)])
        if min_count > 1:
            grams, at = _drop_rare(grams, at, min_count)
    return grams, at


def tally(at: np.ndarray, table: TokenTable, columns: int) -> csr_array:
    """Count by document what starts at each of the table's tokens. -1 is nothing."""

    def count(block: Block) -> tuple[np.ndarray, ...]:
        # One sort of (document, n-gram) pairs is several times faster than a sort of each row.
        firsts = np.arange(len(block.offsets)) << 32
        cells = in_order(np.repeat(firsts[:-1], np.diff(block.offsets)) | at[block.tokens])
        runs = first_of_runs(cells)
        counts, cells = np.diff(runs, append=len(cells)), cells[runs]
        # scikit-learn's solvers take 32-bit indices only. Narrowing a cell leaves its n-gram.
        return counts.astype(np.int32), cells.astype(np.int32), np.diff(cells.searchsorted(firsts))

    parts = zip(*map_on_cores(count, blocks_of(table.offsets)), strict=True)
    counts, found, sizes = map(np.concatenate, parts)
    starts = offsets_of(sizes).astype(np.int32)
    return csr_array((counts, found, starts), shape=(len(table), columns))


class NgramFinder:
    """Finds the rows of `grams` in new text."""

    def __init__(self, grams: np.ndarray) -> None:
        self._levels = []
        prefixes = np.zeros(len(grams), dtype=np.int64)
        self._order = _sorting(grams)
        for tokens in (grams if self._order is None else grams[self._order]).T:
            keys = prefixes << _SHIFT | tokens
            runs = first_of_runs(keys)
            self._levels.append(KeyIndex(keys[runs]))
            prefixes = np.repeat(np.arange(len(runs)), np.diff(runs, append=len(keys)))

    def find(self, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """For each token, the row that starts there, or -1. Unknown tokens are given as -1."""
        first, *later = self._levels
        at = first.find(np.append(np.arange(ids.max(initial=0) + 1), -1))[ids]
        for length, level in enumerate(later, start=1):
            at = np.concatenate([*_with_next(level.find, at, ids, offsets, length)])
        return at if self._order is None else np.append(self._order, -1).astype(np.int32)[at]


def _sorting(grams: np.ndarray) -> np.ndarray | None:
    """The order that sorts the rows, or None if they are sorted already."""
    rises = np.zeros(max(len(grams) - 1, 0), dtype=bool)
    for tokens in grams.T[::-1]:
        rises = (tokens[1:] > tokens[:-1]) | ((tokens[1:] == tokens[:-1]) & rises)
    return None if rises.all() else np.lexsort(grams.T[::-1])


def _with_next(
    use: Callable[[np.ndarray], np.ndarray],
    at: np.ndarray,
    ids: np.ndarray,
    offsets: np.ndarray,
    length: int,
) -> Iterator[np.ndarray]:
    """Pair each n-gram of `length` with the next token, and `use` the keys a block at a time.

    A key is negative where either is unknown, or the document ends.
    """

    def keys_of(block: Block) -> np.ndarray:
        keys, following = at[block.tokens].astype(np.int64) << _SHIFT, ids[block.tokens][length:]
        keys[: len(following)] |= following
        ends = block.offsets[1:] - length
        keys[ends[ends >= block.offsets[:-1]]] = -1
        return use(keys)

    return map_on_cores(keys_of, blocks_of(offsets))


def _drop_rare(grams: np.ndarray, at: np.ndarray, min_count: int) -> tuple[np.ndarray, np.ndarray]:
    # The spare last slot is where -1 lands. Unlike bincount, add.at makes no int64 copy of `at`.
    counts = np.zeros(len(grams) + 1, dtype=np.int64)
    np.add.at(counts, at, 1)
    kept = counts >= min_count
    if kept[:-1].all():
        return grams, at.copy()
    kept[-1] = False
    renumbered = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
    return grams[kept[:-1]], renumbered[at]
