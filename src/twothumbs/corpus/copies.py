"""Find documents that are the same, or nearly, in time that grows with the corpus's length.

Two texts are near-copies if they have the same words, or if they share half their word pairs and a
third of their triples (Jaccard's measure). That allows about one word in six to change. MinHash
proposes the candidates, and the exact measure decides.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.corpus.minhash import HASHES, candidates, overlap, signatures_of
from twothumbs.corpus.tokens.corpus_tokens import Tokens
from twothumbs.corpus.tokens.integer_keys import first_places
from twothumbs.corpus.tokens.table import TokenTable

_SHARE_OF_PAIRS, _SHARE_OF_TRIPLES = 1 / 2, 1 / 3
# "I love it so much" is no copy of "I hate it so much".
_FEWEST_SHARED_PAIRS = 6
_LEAST_AGREEMENT = 0.35
_BATCH = 500


@dataclass(frozen=True, eq=False)
class Copies:
    """For each document, the first row of the set that it belongs to."""

    same: np.ndarray
    """Sets with the same words, whatever their case, punctuation or markup."""
    near: np.ndarray
    """Those sets, joined wherever two are near-copies."""


def find_copies(plain: TokenTable) -> Copies:
    """Find the copies among lower-cased documents.

    >>> from twothumbs.corpus.tokens.tokenize import split_tokens
    >>> find_copies(split_tokens(["love it", ":)", "love it !", ":("])).near.tolist()
    [0, 1, 0, 3]
    """
    is_word = plain.has_letter_or_digit

    def words_of(rows: np.ndarray) -> TokenTable:
        chosen = plain.select(rows)
        kept = is_word.take(chosen.ids)
        words = chosen.keep_tokens(kept)
        if words.lengths.all():
            return words
        # A text with no word is known by its signs.
        return chosen.keep_tokens(kept | np.repeat(words.lengths == 0, chosen.lengths))

    def summarise(rows: np.ndarray) -> None:
        words = words_of(rows)
        lengths[rows], signatures[rows] = words.lengths, signatures_of(words)

    every_row = np.arange(len(plain))
    lengths, signatures = np.empty_like(every_row), np.empty((len(plain), HASHES), np.uint32)
    list(map_on_cores(summarise, _batches(every_row)))
    same = first_alike(first_places(signatures.sum(axis=1, dtype=np.int64)), words_of)
    rows = np.flatnonzero((same == every_row) & (lengths >= _FEWEST_SHARED_PAIRS))
    return Copies(same, _joined_when_near(same, rows, signatures, words_of))


def first_alike(sets: np.ndarray, tokens_of: Callable[[np.ndarray], TokenTable]) -> np.ndarray:
    """For each document, the first with the same tokens. Only those of one set can have them."""
    firsts = np.arange(len(sets))
    first_with: dict[bytes, int] = {}
    for rows in _batches(np.flatnonzero(np.bincount(sets)[sets] > 1)):
        firsts[rows] = list(map(first_with.setdefault, _digests(tokens_of(rows)), rows.tolist()))
    return firsts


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
    """Join the sets of each two rows, where each row has the first row of its set.

    >>> joined(np.array([0, 1, 1, 3]), first=np.array([2]), second=np.array([3])).tolist()
    [0, 1, 1, 1]
    """
    # SciPy's connected components take longer to import than IMDB's copies take to join.
    while (apart := sets[first] != sets[second]).any():
        first, second, sets = first[apart], second[apart], sets.copy()
        earlier, later = np.sort([sets[first], sets[second]], axis=0)
        np.minimum.at(sets, later, earlier)
        while (sets[sets] != sets).any():
            sets = sets[sets]
    return sets


def _digests(table: TokenTable) -> list[bytes]:
    spans = pairwise(table.offsets.tolist())
    return [blake2b(table.ids[start:end].data, digest_size=16).digest() for start, end in spans]


def _joined_when_near(
    sets: np.ndarray,
    rows: np.ndarray,
    signatures: np.ndarray,
    words_of: Callable[[np.ndarray], TokenTable],
) -> np.ndarray:
    tried: set[int] = set()  # Two texts that are not quite near meet in several bands.
    for first, later in candidates(signatures, rows):
        pairs = np.column_stack([first, later])[sets[first] != sets[later]]
        agreement = (signatures[pairs[:, 0]] == signatures[pairs[:, 1]]).mean(axis=1)
        likely = pairs[agreement >= _LEAST_AGREEMENT]
        keys = (likely @ [len(sets), 1]).tolist()
        likely = likely[np.fromiter((key not in tried for key in keys), bool)]
        tried.update(keys)
        if len(likely):
            near = np.concatenate(
                [some[_are_near(*map(words_of, some.T))] for some in _batches(likely)]
            )
            sets = joined(sets, *near.T)
    return sets


def _batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, max(len(rows), 1), _BATCH))


def _are_near(first: TokenTable, second: TokenTable) -> np.ndarray:
    """Whether each document of the first table is near its fellow in the second."""
    pairs_shared, pairs_in_all = overlap(first, second, order=2)
    triples_shared, triples_in_all = overlap(first, second, order=3)
    return (pairs_shared >= np.maximum(_SHARE_OF_PAIRS * pairs_in_all, _FEWEST_SHARED_PAIRS)) & (
        triples_shared >= _SHARE_OF_TRIPLES * triples_in_all
    )


def text_digests(plain: TokenTable) -> np.ndarray:
    """A 64-bit number for each document, which is equal for the same text in any corpus.

    >>> from twothumbs.corpus.tokens.tokenize import tokenize
    >>> len(set(text_digests(tokenize(["It isn't (bad).", "it is n't -LRB- bad -RRB- .", "Bad"]))))
    2
    """
    return document_digests(type_digests(plain.types), plain.ids, plain.offsets)


def type_digests(types: Iterable[str]) -> np.ndarray:
    return _as_numbers([_digest(name.encode()) for name in types])


def document_digests(by_type: np.ndarray, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """As `text_digests`, for ids that index some `type_digests`."""
    spans = pairwise(offsets.tolist())
    return _as_numbers([_digest(by_type.take(ids[start:end]).tobytes()) for start, end in spans])


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=8).digest()


def _as_numbers(digests: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(digests), "<i8")
