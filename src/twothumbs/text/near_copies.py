"""Find documents that are the same, or nearly, in time that grows with the corpus's length."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from twothumbs.text.table import TokenTable

SIMILARITY = 0.7
"""The Jaccard similarity of word trigrams from which two texts are near duplicates."""

# A pair at that similarity shares a band with probability 1 - (1 - 0.7**4)**16 = 0.988.
_BANDS, _HASHES_A_BAND = 16, 4
_FACTORS = np.random.default_rng(0).integers(2**32, size=_BANDS * _HASHES_A_BAND, dtype="u4") | 1
_BATCH = 500


def equal_sets(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of each distinct key.

    >>> equal_sets("abab")
    [[0, 2], [1, 3]]
    """
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())


def similar_sets(words: TokenTable) -> list[list[int]]:
    """The sets of documents that near duplication links. MinHash proposes; Jaccard decides."""
    rows = np.flatnonzero(words.lengths)
    if not len(rows):
        return []
    batches = np.split(rows, range(_BATCH, len(rows), _BATCH))
    signatures = np.concatenate([_signatures(words, batch) for batch in batches])
    pairs = [
        (a, b) for a, b in rows[_candidates(signatures)] if _jaccard(words, a, b) >= SIMILARITY
    ]
    if not pairs:
        return []
    links = coo_array((np.ones(len(pairs)), np.transpose(pairs)), shape=(len(words), len(words)))
    _, components = connected_components(links, directed=False)
    return [members for members in equal_sets(components.tolist()) if len(members) > 1]


def _trigrams(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A hash of each word with the two before it, or with fewer at the start of a document."""
    own = ids.astype(np.uint64) + np.uint64(1)
    hashes = own
    for _ in range(2):
        before = np.roll(hashes, 1)
        before[starts] = 0
        hashes = before * np.uint64(0x9E3779B97F4A7C15) + own
    hashes *= np.uint64(0xBF58476D1CE4E5B9)
    return (hashes ^ (hashes >> np.uint64(32))).astype(np.uint32)


def _signatures(words: TokenTable, rows: np.ndarray) -> np.ndarray:
    first, last = words.offsets[rows[0]], words.offsets[rows[-1] + 1]
    starts = words.offsets[rows] - first
    trigrams = _trigrams(words.ids[first:last], starts)
    return np.column_stack([np.minimum.reduceat(trigrams * factor, starts) for factor in _FACTORS])


def _candidates(signatures: np.ndarray) -> np.ndarray:
    """Pair each document with the first of its bucket alone, so a crowded bucket stays linear."""
    own = np.arange(len(signatures))
    pairs = []
    for band in np.hsplit(signatures, _BANDS):
        keys = np.ascontiguousarray(band).view(f"V{4 * _HASHES_A_BAND}").ravel()
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        found = np.column_stack([firsts[buckets], own])[firsts[buckets] != own]
        agreement = (signatures[found[:, 0]] == signatures[found[:, 1]]).mean(axis=1)
        pairs.append(found[agreement >= SIMILARITY - 0.2])
    return np.unique(np.concatenate(pairs), axis=0)


def _jaccard(words: TokenTable, a: int, b: int) -> float:
    def trigrams(row: int) -> set[tuple[int, int, int]]:
        ids = [-1, -1, *words.ids[words.offsets[row] : words.offsets[row + 1]].tolist()]
        return set(zip(ids, ids[1:], ids[2:], strict=False))

    first, second = trigrams(a), trigrams(b)
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared)
