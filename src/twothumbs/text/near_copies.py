"""Find documents that are the same, or nearly, in time that grows with the corpus's length.

Two texts are near-copies if they have the same words, or if they share half their word pairs and a
third of their triples (Jaccard's measure). That allows about one word in six to change. MinHash
proposes the candidates, and the exact measure decides.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from twothumbs.machine_code import Int64s, UInt32s, kernel
from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.keys import KeyIndex
from twothumbs.text.table import TokenTable
from twothumbs.text.tokens import Tokens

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
    is_word = plain.where(has_letter_or_digit)
    # A text with no word is known by its signs.
    for row in np.flatnonzero(plain.count_tokens(is_word) == 0):
        is_word[plain.offsets[row] : plain.offsets[row + 1]] = True
    words = plain.keep_tokens(is_word)
    same = first_alike(words, range(len(words)))
    return Copies(same, _joined_when_near(words, same))


def first_alike(table: TokenTable, rows: Iterable[int]) -> np.ndarray:
    """For each of these rows, the first of them that has the same tokens."""
    ids, offsets = table.ids, table.offsets.tolist()
    first: dict[bytes, int] = {}
    alike = [first.setdefault(ids[offsets[row] : offsets[row + 1]].tobytes(), row) for row in rows]
    return np.array(alike, int)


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
    links = coo_array((np.ones(len(ends[0])), ends), shape=(size, size))
    _, components = connected_components(links, directed=False)
    return np.unique(components, return_index=True)[1][components]


def _joined_when_near(words: TokenTable, sets: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero((sets == np.arange(len(sets))) & (words.lengths >= _FEWEST_SHARED_PAIRS))
    if len(rows) < 2:
        return sets
    signatures = np.concatenate([*map_on_cores(_signatures, map(words.select, _batches(rows)))])
    for pairs in map_on_cores(_candidates, np.hsplit(signatures, _BANDS)):
        pairs = pairs[sets[rows[pairs[:, 0]]] != sets[rows[pairs[:, 1]]]]
        agreement = (signatures[pairs[:, 0]] == signatures[pairs[:, 1]]).mean(axis=1)
        likely = rows[pairs[agreement >= _LEAST_AGREEMENT]]
        if len(likely):
            near = np.concatenate([batch[_are_near(words, batch)] for batch in _batches(likely)])
            sets = joined(sets, *near.T)
    return sets


def _batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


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


def _are_near(words: TokenTable, pairs: np.ndarray) -> np.ndarray:
    sides = [words.select(rows) for rows in pairs.T]

    def overlap(order: int) -> tuple[np.ndarray, np.ndarray]:
        first, second = (_as_sets(*_shingles(side, order)) for side in sides)
        shared = np.diff(first.multiply(second).indptr)
        return shared, np.diff(first.indptr) + np.diff(second.indptr) - shared

    (pairs_shared, pairs_in_all), (triples_shared, triples_in_all) = overlap(2), overlap(3)
    return (pairs_shared >= np.maximum(_SHARE_OF_PAIRS * pairs_in_all, _FEWEST_SHARED_PAIRS)) & (
        triples_shared >= _SHARE_OF_TRIPLES * triples_in_all
    )


def _as_sets(shingles: np.ndarray, offsets: np.ndarray) -> csr_array:
    ones = np.ones(len(shingles), dtype=bool)
    sets = csr_array((ones, shingles.astype(np.int64), offsets), shape=(len(offsets) - 1, 2**32))
    sets.sum_duplicates()
    return sets
