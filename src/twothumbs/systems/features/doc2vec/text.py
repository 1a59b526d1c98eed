"""Text that stays on disk, and the pieces of bounded size in which it is read.

Tokens are read in blocks. An epoch reads the targets in loads, each a random choice of short
segments, so it is well mixed even where the text is sorted by class. Kernels work on passages.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from twothumbs.core.disk_array import DiskArray
from twothumbs.corpus.tokens.table import TokenTable, cut_evenly, offsets_of
from twothumbs.systems.features.doc2vec.model import Room, Vocabulary

BLOCK_TOKENS = 1 << 21


@dataclass(frozen=True, eq=False)
class StoredTable:
    """As a `TokenTable`, but the ids are on disk and the types are in no order."""

    types: list[str]
    ids: DiskArray
    offsets: np.ndarray

    @classmethod
    def of(cls, table: TokenTable) -> Self:
        ids = DiskArray.scratch(np.int32)
        ids.append(table.ids)
        return cls(table.types, ids, table.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1


class NumberedText(NamedTuple):
    """Some documents: number `d` is `ids[offsets[d]:offsets[d + 1]]`."""

    ids: np.ndarray
    offsets: np.ndarray


def read_blocks(table: StoredTable, dropped: Sequence[int] = ()) -> Iterator[NumberedText]:
    """The documents in order, less those that are dropped."""
    kept = np.ones(len(table), bool)
    kept[list(dropped)] = False
    for first, last in pairwise(cut_evenly(table.offsets, BLOCK_TOKENS)):
        ids = table.ids.read(table.offsets[first], table.offsets[last])
        lengths, wanted = np.diff(table.offsets[first : last + 1]), kept[first:last]
        if not wanted.all():
            ids = ids[wanted.repeat(lengths)]
        yield NumberedText(ids, offsets_of(lengths[wanted]))


MAX_PASSAGE = 5_000
"""Below the 10,000 tokens past which gensim stops reading."""


@dataclass(frozen=True, eq=False)
class Passages:
    """Passage p is `targets[starts[p]:stops[p]]`, a part of document `owners[p]`.

    A target of -1 is unknown. An empty document has no passage.
    """

    targets: np.ndarray
    owners: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, rows: slice | np.ndarray) -> "Passages":
        return Passages(self.targets, self.owners[rows], self.starts[rows], self.stops[rows])

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.starts

    def shuffled(self, rng: np.random.Generator) -> "Passages":
        return self[rng.permutation(len(self))]

    def runs(self, size: int, whole_documents: bool = False) -> list["Passages"]:
        """Split into consecutive runs of about `size` targets."""
        lengths = self.lengths
        run = (np.cumsum(lengths) - lengths) // size
        if whole_documents:  # Each passage joins the run of its document's first.
            run = run[np.searchsorted(self.owners, self.owners)]
        cuts = [*np.flatnonzero(np.diff(run, prepend=-1)), len(self)]
        return [self[first:last] for first, last in pairwise(cuts)]


def cut_passages(targets: np.ndarray, offsets: np.ndarray) -> Passages:
    """Cut each document into as few passages as will hold it.

    >>> passages = cut_passages(np.zeros(7_003, np.int32), np.array([0, 3, 3, 7_003]))
    >>> passages.owners.tolist(), passages.lengths.tolist()
    ([0, 2, 2], [3, 5000, 2000])
    """
    pieces = -(-np.diff(offsets) // MAX_PASSAGE)
    owners = np.repeat(np.arange(len(pieces)), pieces)
    piece = np.arange(len(owners)) - (np.cumsum(pieces) - pieces)[owners]
    starts = offsets[owners] + piece * MAX_PASSAGE
    return Passages(targets, owners, starts, np.minimum(starts + MAX_PASSAGE, offsets[owners + 1]))


SEGMENT = 1 << 15
"""How many numbers a segment holds: its targets, and its documents' vectors."""
SEGMENTS_IN_A_LOAD = 256


@dataclass(frozen=True, eq=False)
class Load:
    segments: list[tuple[int, int]]
    """Each one's first document, and the one after its last."""
    documents: np.ndarray
    """Their numbers in the whole text."""
    passages: Passages
    """Whose owners index `documents`."""
    shifts: np.ndarray
    """For each document, how much later its targets lie in the whole text than in the load."""


@dataclass(frozen=True, eq=False)
class TrainingText:
    """Document `d` is `targets[offsets[d]:offsets[d + 1]]`. Unknown targets are left out."""

    vocabulary: Vocabulary
    targets: DiskArray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def loads(
        self, width: int, rng: np.random.Generator, room: Room | None = None
    ) -> Iterator[Load]:
        """An epoch in a random order. Each document counts as `width` more numbers, for its vector.

        With a `room`, each load takes the place of the one before.
        """
        segments = rng.permutation(self._segments(width))
        for chosen in np.array_split(segments, self.count_loads(width)):
            yield self._read(sorted(map(tuple, chosen.tolist())), room or Room())

    def count_loads(self, width: int) -> int:
        return math.ceil(len(self._segments(width)) / SEGMENTS_IN_A_LOAD)

    def _segments(self, width: int) -> list[tuple[int, int]]:
        numbers = self.offsets + width * np.arange(len(self.offsets))
        return list(pairwise(cut_evenly(numbers, SEGMENT)))

    def _read(self, segments: list[tuple[int, int]], room: Room) -> Load:
        documents = np.concatenate([np.arange(*segment) for segment in segments])
        offsets = offsets_of(self.offsets[documents + 1] - self.offsets[documents])
        targets, done = room.take(offsets[-1]).view(np.int32), 0
        for first, last in segments:
            size = self.offsets[last] - self.offsets[first]
            self.targets.read_into(targets[done : done + size], self.offsets[first])
            done += size
        shifts = self.offsets[documents] - offsets[:-1]
        return Load(segments, documents, cut_passages(targets, offsets), shifts)
