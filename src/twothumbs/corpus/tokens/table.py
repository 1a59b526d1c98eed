"""The token table: a corpus as one array of integers."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count, pairwise, repeat
from operator import ne
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.core.vectors import sum_pieces

# "NOT_" is a mark, and what follows an "_" or "@" is a tag or a position.
_WORD = re.compile(r"(?:NOT_)?+[^\w@]*[^\W_]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_BLOCK_TOKENS = 1 << 16


@dataclass(frozen=True, eq=False)
class TokenTable:
    """Document `d` is the tokens `ids[offsets[d]:offsets[d + 1]]`, which index the sorted `types`.

    Sorted types give features an order that does not depend on which documents are present.
    """

    types: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_names(cls, names: Sequence[str], ids: np.ndarray, offsets: np.ndarray) -> Self:
        """Build a table from ids that index `names`, which may be unsorted and repeat."""
        # No set or dictionary is needed, and names that were sorted and renamed sort quickly.
        order = sorted(range(len(names)), key=names.__getitem__)
        listed = list(map(names.__getitem__, order))
        is_first = bytes(map(ne, listed, chain([None], listed)))
        renumbered = np.empty(len(names), np.int32)
        renumbered[np.array(order, int)] = np.frombuffer(is_first, bool).cumsum() - 1
        return cls(list(compress(listed, is_first)), looked_up(renumbered, ids), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def tokens(self, row: int) -> list[str]:
        return [self.types[i] for i in self.ids[self.offsets[row] : self.offsets[row + 1]]]

    def select(self, rows: ArrayLike) -> "TokenTable":
        """Keep the given documents, in the given order."""
        rows = np.asarray(rows) if np.size(rows) else np.empty(0, int)
        starts, ends = self.offsets[:-1][rows], self.offsets[1:][rows]
        if len(rows) and np.array_equal(starts[1:], ends[:-1]):  # They need no copying.
            return TokenTable(self.types, self.ids[starts[0] : ends[-1]], offsets_of(ends - starts))
        pieces = map(self.ids.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        ids = np.concatenate([self.ids[:0], *pieces])
        return TokenTable(self.types, ids, offsets_of(ends - starts))

    def followed_by(self, other: "TokenTable") -> "TokenTable":
        ids = np.concatenate([self.ids, other.ids + len(self.types)])
        offsets = np.concatenate([self.offsets, other.offsets[1:] + len(self.ids)])
        return self.from_names([*self.types, *other.types], ids, offsets)

    def expand(self, pieces: "TokenTable") -> "TokenTable":
        """Replace each token by the document of `pieces` that its id numbers."""
        sizes = pieces.lengths[self.ids]
        places = places_of(pieces.offsets[self.ids], sizes)
        return TokenTable(pieces.types, pieces.ids[places], offsets_of(sizes)[self.offsets])

    def keep_tokens(self, kept: np.ndarray) -> "TokenTable":
        """Keep the tokens at which `kept` is true."""
        return TokenTable(self.types, self.ids[kept], offsets_of(self.count_tokens(kept)))

    def map_types(self, rename: Callable[[str], str]) -> "TokenTable":
        """Rename each type once, merging those that become the same."""
        names = list(map(rename, self.types))
        return self if names == self.types else self.from_names(names, self.ids, self.offsets)

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """For each token, whether its type passes `test`."""
        return looked_up(self._passing(test), self.ids)

    def count_tokens(self, counted: np.ndarray) -> np.ndarray:
        """For each document, at how many tokens `counted` is true."""
        return self._sum(counted.__getitem__)

    def count_words(self, among: Container[str] | None = None) -> np.ndarray:
        """For each document, how many tokens are words, not punctuation, and are `among` these."""
        wanted = True if among is None else self._passing(among.__contains__)
        return self.count_of_types(self.is_word & wanted)

    def count_of_types(self, counted: np.ndarray) -> np.ndarray:
        """For each document, how many of its tokens have a type at which `counted` is true."""
        return self._sum(lambda tokens: counted.take(self.ids[tokens]))

    def _sum(self, values_in: Callable[[slice], np.ndarray]) -> np.ndarray:
        sums = map_on_cores(
            lambda block: sum_pieces(values_in(block.tokens), block.offsets),
            blocks_of(self.offsets),
        )
        return np.concatenate([*sums])

    @cached_property
    def has_letter_or_digit(self) -> np.ndarray:
        """For each type."""
        return self._plain_or_passing(_LETTER_OR_DIGIT.search)

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each type."""
        return self._plain_or_passing(_WORD.match)

    def _plain_or_passing(self, test: Callable[[str], object]) -> np.ndarray:
        """Most types are all letters and digits, which is quicker to see than any pattern."""
        passing = np.fromiter(map(str.isalnum, self.types), bool, len(self.types))
        others = np.flatnonzero(~passing)
        passing[others] = [bool(test(self.types[each])) for each in others.tolist()]
        return passing

    def _passing(self, test: Callable[[str], object]) -> np.ndarray:
        return np.fromiter(map(bool, map(test, self.types)), bool, len(self.types))


class TypeIndex:
    """Finds names among some sorted types.

    >>> TypeIndex(["bad", "good"]).find(["good", "ugly"]).tolist()
    [1, -1]
    """

    def __init__(self, types: list[str]) -> None:
        self.types = types
        self._last: tuple[list[str], np.ndarray] | None = None

    def find(self, names: list[str]) -> np.ndarray:
        """The place of each name, or -1. The names of one table are often asked for again."""
        if not (last := self._last) or last[0] is not names:
            self._last = last = names, self._look_up(names)
        return last[1]

    def _look_up(self, names: list[str]) -> np.ndarray:
        if names is self.types:
            return np.arange(len(names), dtype=np.int32)
        # For a short text, a dictionary would take longer to make than all the rest takes.
        few = 100 * len(names) < len(self.types)
        places = map(self._bisect, names) if few else map(self._places.get, names, repeat(-1))
        return np.fromiter(places, np.int32, len(names))

    def _bisect(self, name: str) -> int:
        place = bisect_left(self.types, name)
        return place if self.types[place : place + 1] == [name] else -1

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.types, count()))


@dataclass(frozen=True, eq=False)
class Block:
    """Some consecutive documents of a table."""

    tokens: slice
    """Where they lie in its ids."""
    offsets: np.ndarray
    """Where each begins, counting from the block's first token, and where the last ends."""


def blocks_of(offsets: np.ndarray) -> list[Block]:
    """Documents in blocks whose arrays fit in the processor's cache. There is at least one."""
    cuts = offsets.searchsorted(np.arange(_BLOCK_TOKENS, offsets[-1], _BLOCK_TOKENS))
    firsts = sorted({0, *cuts[cuts < len(offsets) - 1].tolist()})
    return [
        Block(slice(offsets[first], offsets[end]), offsets[first : end + 1] - offsets[first])
        for first, end in pairwise([*firsts, len(offsets) - 1])
    ]


def cut_evenly(offsets: np.ndarray, size: int) -> list[int]:
    """Where to cut the pieces that start at `offsets` into runs of about `size`.

    >>> cut_evenly(np.array([0, 4, 8, 30, 31]), 10)
    [0, 3, 4]
    """
    return [*np.flatnonzero(np.diff(offsets[:-1] // size, prepend=-1)).tolist(), len(offsets) - 1]


def looked_up(by_type: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """As `by_type[ids]`, on every core."""
    found, step = np.empty(len(ids), by_type.dtype), 4 * _BLOCK_TOKENS

    def fill(start: int) -> None:
        found[start : start + step] = by_type.take(ids[start : start + step])

    list(map_on_cores(fill, range(0, len(ids), step)))
    return found


def places_of(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Every position in each of some pieces, one piece after another.

    >>> places_of(np.array([7, 0]), sizes=np.array([2, 3])).tolist()
    [7, 8, 0, 1, 2]
    """
    offsets = offsets_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


def offsets_of(lengths: ArrayLike) -> np.ndarray:
    """Where each of a run of pieces starts, and where the last ends.

    >>> offsets_of([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    offsets = np.zeros(np.size(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
