"""Block scheduling (Gemulla et al. 2011): rounds of tasks that share no row.

Targets are dealt into shards, and documents into blocks. In a round each shard meets a different
block, so the tasks can run at once. Nothing here depends on the number of threads.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from twothumbs.corpus.tokens.table import offsets_of
from twothumbs.systems.features.doc2vec.native.batches import Lesson, Sample
from twothumbs.systems.features.doc2vec.native.compiling import compiled
from twothumbs.systems.features.doc2vec.text import Passages

MAX_SHARDS = 16
LEAST_SHARD = 500
"""A shard needs enough targets to offer varied negative samples."""


def deal_shards(counts: np.ndarray, tasks: int) -> list[np.ndarray]:
    """Deal the targets, by frequency, into a power of two of shards.

    A load is cut into the square of that many `tasks`, at most.
    """
    most = min(MAX_SHARDS, math.isqrt(tasks), len(counts) // LEAST_SHARD)
    shards = 2 ** int(math.log2(most)) if most else 1
    rank = np.arange(len(counts))
    # Each deal starts one shard later: rows a power of two apart would contend for cache sets.
    shard_of_rank = (rank + rank // shards) % shards
    by_frequency = np.argsort(-counts, kind="stable")
    return [by_frequency[shard_of_rank == shard] for shard in range(shards)]


class Schedule:
    """Shuffles passages into rounds, whose tasks have at most about `size` targets."""

    def __init__(self, shards: list[np.ndarray], size: int, each: Callable[..., Iterator]) -> None:
        self._shards, self._size, self._each = len(shards), size, each
        self._shard_of = np.empty(sum(map(len, shards)), np.uint8)
        for shard, targets in enumerate(shards):
            self._shard_of[targets] = shard

    def rounds(
        self, passages: Passages, subsample: Callable[[Passages], Sample], rng: np.random.Generator
    ) -> Iterator[tuple[list[Lesson], float]]:
        """A task for each shard, and how many targets the round stands for before subsampling."""
        shards = self._shards
        if shards == 1:
            for run in passages.shuffled(rng).runs(self._size):
                yield [subsample(run).whole()], run.lengths.sum()
            return
        total = passages.lengths.sum()
        sweeps = math.ceil(total / (self._size * shards**2))
        blocks = _deal_blocks(passages, sweeps * shards, rng) if sweeps else []
        for sweep in range(sweeps):
            group = blocks[sweep * shards : (sweep + 1) * shards]
            cells = list(self._each(lambda block: self._by_shard(subsample(block)), group))
            for shift in rng.permutation(shards):
                met = enumerate(cells[shift:] + cells[:shift])
                yield [block[shard] for shard, block in met], total / len(blocks)

    def _by_shard(self, sample: Sample) -> list[Lesson]:
        sizes = np.zeros((self._shards, len(sample.owners)), np.int64)
        compiled(_count_by_shard)(sample.bounds, sample.targets, self._shard_of, sizes)
        starts = offsets_of(sizes.sum(axis=1))
        ordered = np.empty((2, len(sample.targets)), np.int32)
        compiled(_sort_by_shard)(sample.targets, self._shard_of, starts.copy(), *ordered)
        return [
            Lesson(sample, offsets_of(lengths), *part)
            for lengths, part in zip(sizes, np.split(ordered, starts[1:-1], axis=1), strict=True)
        ]


def _deal_blocks(passages: Passages, count: int, rng: np.random.Generator) -> list[Passages]:
    """Shuffle the passages into blocks. Those of one document go to the same block."""
    documents = passages.owners[-1] + 1
    place = rng.permutation(documents)[passages.owners]
    order = np.argsort(place, kind="stable")
    firsts = np.arange(1, count) * documents // count
    return [passages[rows] for rows in np.split(order, np.searchsorted(place[order], firsts))]


def _count_by_shard(
    bounds: np.ndarray, targets: np.ndarray, shard_of: np.ndarray, sizes: np.ndarray
) -> None:
    for passage in range(len(bounds) - 1):
        for target in targets[bounds[passage] : bounds[passage + 1]]:
            sizes[shard_of[np.uint32(target)], passage] += 1


def _sort_by_shard(
    targets: np.ndarray,
    shard_of: np.ndarray,
    ends: np.ndarray,
    ordered: np.ndarray,
    places: np.ndarray,
) -> None:
    for place, target in enumerate(targets):
        shard = shard_of[np.uint32(target)]
        end = np.uint64(ends[shard])
        ordered[end], places[end] = target, place
        ends[shard] += 1
