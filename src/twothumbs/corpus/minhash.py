"""MinHash: propose the documents that may share half their word pairs, without trying them all."""

from collections.abc import Iterator

import numpy as np

from twothumbs.core.machine_code import Int32s, Int64s, UInt32s, kernel, step
from twothumbs.corpus.tokens.integer_keys import first_places
from twothumbs.corpus.tokens.table import TokenTable

# Texts at the threshold meet in a band with probability 1 - (1 - 0.5**3)**40 = 0.995.
_BANDS, _HASHES_A_BAND = 40, 3
HASHES = _BANDS * _HASHES_A_BAND
_FACTORS = np.random.default_rng(0).integers(2**32, size=HASHES, dtype=np.uint32) | np.uint32(1)
_BASE, _MIXER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
_HALF = np.uint64(32)
_IN_FIRST, _IN_SECOND, _IN_BOTH = 1, 2, 3


def shingles(words: TokenTable, order: int) -> tuple[UInt32s, Int64s]:
    """A hash of each run of `order` words, and where each document's begin.

    Blanks stand around a document, so that a first or last word weighs as much as any other.
    """
    offsets = words.offsets + (order - 1) * np.arange(len(words) + 1)
    hashes = np.empty(offsets[-1], np.uint32)
    _hash_runs(words.ids, words.offsets, len(words), order, hashes)
    return hashes, offsets


def signatures_of(words: TokenTable) -> UInt32s:
    """A row for each document. Two agree in about the share of their word pairs that they share."""
    pairs, offsets = shingles(words, 2)
    least = np.full((len(words), HASHES), 2**32 - 1, np.uint32)
    _lower_to_least(pairs, offsets, len(words), _FACTORS, least)
    return least


def candidates(signatures: UInt32s, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each band, those of the rows that an earlier one agrees with, after the first such one.

    A row is paired with that one alone, so a crowded bucket stays linear.
    """
    keys = np.empty((_BANDS, len(signatures)), np.int64)
    _key_bands(signatures, len(signatures), keys)
    for band in keys:
        firsts = first_places(band[rows])
        later = np.flatnonzero(firsts != np.arange(len(firsts)))
        yield rows[firsts[later]], rows[later]


@kernel
def _hash_runs(ids: Int32s, offsets: Int64s, documents: int, order: int, hashes: UInt32s) -> int:
    dropped = np.uint64(1)  # What a word weighs by the time that it leaves the run.
    for _ in range(order):  # In numba 0.61, `**` rounds its result to a float.
        dropped *= _BASE
    for document in range(documents):
        start, end, run = offsets[document], offsets[document + 1], np.uint64(0)
        for at in range(start, end + order - 1):
            coming = ids[at] + 1 if at < end else 0
            going = ids[at - order] + 1 if at - order >= start else 0
            run = run * _BASE + np.uint64(coming) - np.uint64(going) * dropped
            hashes[at + document * (order - 1)] = _mixed(_mixed(run)) >> _HALF
    return documents


@step
def _mixed(value: np.uint64) -> np.uint64:
    return (value ^ (value >> _HALF)) * _MIXER


@kernel
def _lower_to_least(
    shingles: UInt32s, offsets: Int64s, documents: int, factors: UInt32s, least: UInt32s
) -> int:
    """For each document and factor, find the least product of the factor with a shingle."""
    for document in range(documents):
        first = document * HASHES
        for at in range(offsets[document], offsets[document + 1]):
            shingle = shingles[at]
            for each in range(HASHES):
                least[first + each] = min(least[first + each], np.uint32(shingle * factors[each]))
    return documents


@kernel
def _key_bands(signatures: UInt32s, documents: int, keys: Int64s) -> int:
    for document in range(documents):
        for band in range(_BANDS):
            first, key = document * HASHES + band * _HASHES_A_BAND, np.int64(0)
            for each in range(_HASHES_A_BAND):
                key += np.int64(signatures[first + each]) << 16 * each
            keys[band * documents + document] = key
    return documents


def overlap(first: TokenTable, second: TokenTable, order: int) -> tuple[Int64s, Int64s]:
    """For each document and its fellow, count the distinct shingles in both, and those in either.

    >>> from twothumbs.corpus.tokens.tokenize import split_tokens
    >>> both = split_tokens(["a b a c", "b c d"])
    >>> [count.item() for count in overlap(both.select([0]), both.select([1]), order=1)]
    [2, 4]
    """
    one, other = shingles(first, order), shingles(second, order)
    slots = np.empty(4 * np.diff(one[1] + other[1]).max(initial=0) + 1, np.int64)
    in_both, in_either = np.empty((2, len(first)), np.int64)
    _count(*one, *other, len(first), slots, in_both, in_either)
    return in_both, in_either


@kernel
def _count(
    first: UInt32s,
    first_offsets: Int64s,
    second: UInt32s,
    second_offsets: Int64s,
    pairs: int,
    slots: Int64s,
    in_both: Int64s,
    in_either: Int64s,
) -> int:
    """A slot holds a shingle, and below it two bits that say which of the texts have it."""
    for pair in range(pairs):
        start, end = first_offsets[pair], first_offsets[pair + 1]
        other_start, other_end = second_offsets[pair], second_offsets[pair + 1]
        size = 1
        while size < 2 * (end - start + other_end - other_start):
            size *= 2
        for slot in range(size):
            slots[slot] = 0
        for at in range(start, end):
            _enter(np.int64(first[at]), _IN_FIRST, slots, size)
        for at in range(other_start, other_end):
            _enter(np.int64(second[at]), _IN_SECOND, slots, size)
        both = either = 0
        for slot in range(size):
            both += slots[slot] & _IN_BOTH == _IN_BOTH
            either += slots[slot] != 0
        in_both[pair], in_either[pair] = both, either
    return pairs


@step
def _enter(shingle: np.int64, side: int, slots: Int64s, size: int) -> None:
    slot = shingle & (size - 1)
    while slots[slot] and slots[slot] >> 2 != shingle:
        slot = (slot + 1) & (size - 1)
    slots[slot] |= shingle << 2 | side
