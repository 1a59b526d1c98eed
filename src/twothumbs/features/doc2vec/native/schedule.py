"""Block scheduling (Gemulla et al. 2011): rounds of tasks that share no row.

Targets are dealt into shards, and documents into blocks. In a round each shard meets a different
block, so the tasks can run at once. Nothing here depends on the number of threads.
"""

import math
from collections.abc import Iterator

import numpy as np

from twothumbs.features.doc2vec.native.compiling import compiled
from twothumbs.features.doc2vec.passages import MAX_PASSAGE, Passages

MAX_SHARDS = 16
LEAST_TASK = 10_000
"""With fewer targets than this in a task, handing it out costs more than sharing saves."""
LEAST_SHARD = 500
"""A shard needs enough targets to offer varied negative samples."""


def deal_shards(counts: np.ndarray, parallel: bool) -> list[np.ndarray]:
    """Deal the targets, by frequency, into a power of two of shards."""
    most = min(MAX_SHARDS, math.isqrt(counts.sum() // LEAST_TASK), len(counts) // LEAST_SHARD)
    shards = 2 ** int(math.log2(most)) if parallel and most else 1
    rank = np.arange(len(counts))
    # Each deal starts one shard later: rows a power of two apart would contend for cache sets.
    shard_of_rank = (rank + rank // shards) % shards
    by_frequency = np.argsort(-counts, kind="stable")
    return [by_frequency[shard_of_rank == shard] for shard in range(shards)]


class Schedule:
    """Each epoch's rounds. With several shards, it reorders each passage's targets in place."""

    def __init__(self, passages: Passages, shards: list[np.ndarray], size: int) -> None:
        self._passages, self._size, self._shards = passages, size, len(shards)
        self._cuts = _group_by_shard(passages, shards, size) if len(shards) > 1 else None

    def rounds(self, rng: np.random.Generator) -> Iterator[tuple[list[Passages], float]]:
        """Shuffle an epoch into rounds: a task for each shard, and the share of the epoch."""
        total = self._passages.lengths.sum()
        if self._cuts is None:
            for run in self._passages.shuffled(rng).runs(self._size):
                yield [run], run.lengths.sum() / total
            return
        shards, passages = self._shards, self._passages
        sweeps = math.ceil(total / (self._size * shards**2))
        blocks = self._deal_blocks(sweeps * shards, rng)
        for sweep in range(sweeps):
            group = blocks[sweep * shards : (sweep + 1) * shards]
            cells = [(passages.owners[rows], self._cuts[rows].T.copy()) for rows in group]
            for shift in rng.permutation(shards):
                met = enumerate(cells[shift:] + cells[:shift])
                tasks = [
                    Passages(passages.targets, o, cuts[s], cuts[s + 1]) for s, (o, cuts) in met
                ]
                yield tasks, 1 / len(blocks)

    def _deal_blocks(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Shuffle the passages into blocks. Those of one document go to the same block."""
        owners = self._passages.owners
        place = rng.permutation(owners[-1] + 1)[owners]
        order = np.argsort(place, kind="stable")
        firsts = np.arange(1, count) * (owners[-1] + 1) // count
        return np.split(order, np.searchsorted(place[order], firsts))


def _group_by_shard(passages: Passages, shards: list[np.ndarray], size: int) -> np.ndarray:
    """Sort each passage by shard, unknown targets last, and give where each shard's part starts."""
    shard_of = np.full(sum(map(len, shards)) + 1, len(shards), np.uint8)
    for shard, targets in enumerate(shards):
        shard_of[targets] = shard
    spare = np.empty((len(shards) + 1, MAX_PASSAGE), np.int32)
    parts = []
    for run in passages.runs(100 * size):
        sizes = np.zeros((len(run), len(shards) + 1), np.int64)
        compiled(_sort_passages)(run.targets, run.starts, run.stops, shard_of, spare, sizes)
        parts.append(run.starts[:, None] + np.cumsum(sizes, axis=1) - sizes)
    return np.concatenate(parts)


def _sort_passages(
    targets: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    shard_of: np.ndarray,
    spare: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for passage in range(len(starts)):
        for token in range(starts[passage], stops[passage]):
            shard = shard_of[targets[token]]
            spare[shard, sizes[passage, shard]] = targets[token]
            sizes[passage, shard] += 1
        token = starts[passage]
        for shard in range(len(spare)):
            for index in range(sizes[passage, shard]):
                targets[token] = spare[shard, index]
                token += 1
