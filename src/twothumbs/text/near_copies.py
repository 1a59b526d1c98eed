"""Find documents that are the same, or nearly, in time that grows with the corpus's length.

Two texts are near-copies if they have the same words, or if they share half their word pairs and a
third of their triples (Jaccard's measure). That allows about one word in six to change. MinHash
proposes the candidates, and the exact measure decides.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, pairwise

import numpy as np
import scipy

from twothumbs.machine_code import Int64s, UInt32s, kernel
from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.keys import KeyIndex
from twothumbs.text.table import TokenTable
from twothumbs.text.tokens import Tokens
from twothumbs.vectors import SparseMatrix

_SHARE_OF_PAIRS, _SHARE_OF_TRIPLES = 1 / 2, 1 / 3
# "I love it so much" is no copy of "I hate it so much".
_FEWEST_SHARED_PAIRS = 6
# Texts at the threshold meet in a band with probability 1 - (1 - 0.5**3)**40 = 0.995.
_BANDS, _HASHES_A_BAND = 40, 3
_HASHES = _BANDS * _HASHES_A_BAND
_FACTORS = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | np.uint32(1)
_LEAST_AGREEMENT = 0.35
_BATCH = 500

has_letter_or_digit = re.compile(r"[^\W_]").search


@dataclass(frozen=True, eq=False)
class Copies:
    """For each document, the first row of the set that it belongs to."""

    same: np.ndarray
    """Sets with the same words, whatever their case, punctuation or markup."""
    near: np.ndarray
    """Those sets, joined wherever two are near-copies."""


def find_copies(plain: TokenTable) -> Copies:
    """Find the copies among lower-cased documents.

    >>> from twothumbs.text.tokenize import split_tokens
    >>> find_copies(split_tokens(["love it", ":)", "love it !", ":("])).near.tolist()
    [0, 1, 0, 3]
    """
    is_word = np.array([bool(has_letter_or_digit(name)) for name in plain.types], dtype=bool)

    def words_of(rows: np.ndarray) -> TokenTable:
        chosen = plain.select(rows)
        kept = is_word.take(chosen.ids)
        for row in np.flatnonzero(chosen.count_tokens(kept) == 0):  # It is known by its signs.
            kept[chosen.offsets[row] : chosen.offsets[row + 1]] = True
        return chosen.keep_tokens(kept)

    def summarise(rows: np.ndarray) -> tuple[list[bytes], np.ndarray, np.ndarray]:
        words = words_of(rows)
        return _digests(words), words.lengths, _signatures(words)

    every_row = np.arange(len(plain))
    digests, lengths, signatures = zip(*map_on_cores(summarise, _batches(every_row)), strict=True)
    same = _firsts(chain.from_iterable(digests))
    rows = np.flatnonzero((same == every_row) & (np.concatenate(lengths) >= _FEWEST_SHARED_PAIRS))
    return Copies(same, _joined_when_near(same, rows, np.concatenate(signatures)[rows], words_of))


def first_alike(table: TokenTable) -> np.ndarray:
    """For each document, the first that has the same tokens."""
    return _firsts(_digests(table))


def corpus_copies(tokens: Tokens) -> Copies:
    return find_copies(tokens.plain)


def equal_sets(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of each distinct key.

    >>> equal_sets("abab")
    [[0, 2], [1, 3]]
    """
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())


def joined(sets: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Join the sets of each two rows, giving each row the first row of its new set.

    >>> joined(np.array([0, 1, 1, 3]), first=np.array([2]), second=np.array([3])).tolist()
    [0, 1, 1, 1]
    """
    size = len(sets)
    ends = np.concatenate([np.arange(size), first]), np.concatenate([sets, second])
    links = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(size, size))
    _, components = scipy.sparse.csgraph.connected_components(links, directed=False)
    return np.unique(components, return_index=True)[1][components]


def _digests(table: TokenTable) -> list[bytes]:
    spans = pairwise(table.offsets.tolist())
    return [blake2b(table.ids[start:end].data, digest_size=16).digest() for start, end in spans]


def _firsts(keys: Iterable[Hashable]) -> np.ndarray:
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], int)


def _joined_when_near(
    sets: np.ndarray,
    rows: np.ndarray,
    signatures: np.ndarray,
    words_of: Callable[[np.ndarray], TokenTable],
) -> np.ndarray:
    for pairs in map_on_cores(_candidates, np.hsplit(signatures, _BANDS)):
        pairs = pairs[sets[rows[pairs[:, 0]]] != sets[rows[pairs[:, 1]]]]
        agreement = (signatures[pairs[:, 0]] == signatures[pairs[:, 1]]).mean(axis=1)
        likely = rows[pairs[agreement >= _LEAST_AGREEMENT]]
        if len(likely):
            near = np.concatenate(
                [some[_are_near(*map(words_of, some.T))] for some in _batches(likely)]
            )
            sets = joined(sets, *near.T)
    return sets


def _batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, max(len(rows), 1), _BATCH))


def _shingles(words: TokenTable, order: int) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each run of `order` words, and where each document's begin.

    Blanks stand between the documents, so that a first or last word weighs as much as any other.
    """
    blanks = order - 1
    own = np.insert(words.ids.astype(np.uint64) + 1, np.repeat(words.offsets[1:], blanks), 0)
    hashes = own
    for _ in range(blanks):
        hashes = np.roll(hashes, 1) * np.uint64(0x9E3779B97F4A7C15) + own
    for _ in range(2):
        hashes = (hashes ^ (hashes >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    offsets = words.offsets + blanks * np.arange(len(words) + 1)
    return (hashes >> np.uint64(32)).astype(np.uint32), offsets


def _signatures(words: TokenTable) -> np.ndarray:
    pairs, offsets = _shingles(words, 2)
    least = np.full((len(words), len(_FACTORS)), 2**32 - 1, np.uint32)
    _lower_to_least(pairs, offsets, len(words), _FACTORS, least)
    return least


@kernel
def _lower_to_least(
    shingles: UInt32s, offsets: Int64s, documents: int, factors: UInt32s, least: UInt32s
) -> int:
    """For each document and factor, find the least product of the factor with a shingle."""
    for document in range(documents):
        for each in range(_HASHES):
            factor, smallest = factors[each], least[document * _HASHES + each]
            for at in range(offsets[document], offsets[document + 1]):
                smallest = min(smallest, np.uint32(shingles[at] * factor))
            least[document * _HASHES + each] = smallest
    return documents


def _candidates(band: np.ndarray) -> np.ndarray:
    """Pair each document with the first of its bucket alone, so a crowded bucket stays linear."""
    keys = (band.astype(np.int64) @ (1 << np.arange(0, 48, 16))) & (2**63 - 1)
    buckets = KeyIndex.of([keys]).find(keys)
    firsts = np.full(len(keys), len(keys))
    np.minimum.at(firsts, buckets, np.arange(len(keys)))
    later = np.flatnonzero(firsts[buckets] != np.arange(len(band)))
    return np.column_stack([firsts[buckets[later]], later])


def _are_near(*sides: TokenTable) -> np.ndarray:
    """Whether each document of the first table is near its fellow in the second."""

    def overlap(order: int) -> tuple[np.ndarray, np.ndarray]:
        first, second = (_as_sets(*_shingles(side, order)) for side in sides)
        shared = np.diff(first.multiply(second).indptr)
        return shared, np.diff(first.indptr) + np.diff(second.indptr) - shared

    (pairs_shared, pairs_in_all), (triples_shared, triples_in_all) = overlap(2), overlap(3)
    return (pairs_shared >= np.maximum(_SHARE_OF_PAIRS * pairs_in_all, _FEWEST_SHARED_PAIRS)) & (
        triples_shared >= _SHARE_OF_TRIPLES * triples_in_all
    )


def _as_sets(shingles: np.ndarray, offsets: np.ndarray) -> SparseMatrix:
    ones = np.ones(len(shingles), dtype=bool)
    parts = ones, shingles.astype(np.int64), offsets
    sets = scipy.sparse.csr_array(parts, shape=(len(offsets) - 1, 2**32))
    sets.sum_duplicates()
    return sets
