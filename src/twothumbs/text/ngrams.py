"""N-grams as integer arithmetic: each is the number of its prefix, paired with its last token."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.keys import KeyIndex, counted, distinct, first_of_runs
from twothumbs.text.table import Block, TokenTable, blocks_of
from twothumbs.vectors import SparseMatrix, SparseRows, stacked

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


def tally(places: Sequence[np.ndarray], block: Block, starts: Sequence[int] = (0,)) -> SparseRows:
    """Count by document what starts at each of a block's tokens. -1 is nothing.

    Each of `places` is for the whole table, and its columns are counted from its start.
    """
    # One sort of (document, n-gram) pairs is several times faster than a sort of each row.
    firsts = np.arange(len(block.offsets)) << 32
    documents = np.repeat(firsts[:-1], np.diff(block.offsets))
    cells = np.empty((len(places), len(documents)), np.int64)
    for row, at, start in zip(cells, places, starts, strict=True):
        own = at[block.tokens]
        np.bitwise_or(documents, own + start | own >> 31, out=row)  # So -1 stays -1.
    cells, counts = counted(cells.ravel())
    # Narrowing a cell leaves its n-gram.
    return SparseRows(counts, cells.astype(np.int32), cells.searchsorted(firsts))


def count_types(table: TokenTable) -> SparseMatrix:
    """How often each document holds each type."""
    blocks = map_on_cores(lambda block: tally([table.ids], block), blocks_of(table.offsets))
    return stacked(blocks, len(table.types))


class NgramFinder:
    """Finds the rows of `grams` in new text."""

    def __init__(self, grams: np.ndarray) -> None:
        self._rows = _sorting(grams)
        first, *others = (grams if self._rows is None else grams[self._rows]).T
        self._levels = []
        if not others:
            self._single_tokens = np.full(first.max(initial=0) + 2, -1, np.int32)
            self._single_tokens[first] = np.arange(len(first))
        prefixes = first
        for length, tokens in enumerate(others, start=1):
            keys = _paired(prefixes, tokens)
            if length < len(others):  # Longer n-grams share these prefixes.
                runs = first_of_runs(keys)
                prefixes = np.repeat(np.arange(len(runs)), np.diff(runs, append=len(keys)))
                keys = keys[runs]
            self._levels.append(KeyIndex(keys))

    def find(self, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """For each token, the row that starts there, or -1. Unknown tokens are given as -1."""
        at = ids
        for length, level in enumerate(self._levels, start=1):
            at = np.concatenate([*_with_next(level.find, at, ids, offsets, length)])
        if not self._levels:
            at = self._single_tokens[np.minimum(ids, len(self._single_tokens) - 1)]
        return at if self._rows is None else np.append(self._rows, -1).astype(np.int32)[at]


def _sorting(grams: np.ndarray) -> np.ndarray | None:
    """The order that sorts the rows, or None if they are sorted already."""
    rises = np.zeros(max(len(grams) - 1, 0), dtype=bool)
    for tokens in grams.T[::-1]:
        rises = (tokens[1:] > tokens[:-1]) | ((tokens[1:] == tokens[:-1]) & rises)
    return None if rises.all() else np.lexsort(grams.T[::-1])


def _paired(prefixes: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """A key for each pair, which is negative if either is. `tokens` may end sooner."""
    keys = np.left_shift(prefixes, _SHIFT, dtype=np.int64)
    keys[: len(tokens)] |= tokens
    return keys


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
        keys = _paired(at[block.tokens], ids[block.tokens][length:])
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
