"""The native engine's training loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from twothumbs.core.disk_array import DiskArray
from twothumbs.systems.features.doc2vec.model import (
    Room,
    Weights,
    huffman_tree,
    padded_width,
    zero_rows,
)
from twothumbs.systems.features.doc2vec.native.batches import (
    CERTAIN,
    Lesson,
    Noise,
    Planner,
    batch_size,
    keep_chances,
    noise_over,
)
from twothumbs.systems.features.doc2vec.native.compiling import threaded_map
from twothumbs.systems.features.doc2vec.native.kernels import learn
from twothumbs.systems.features.doc2vec.native.schedule import Schedule, deal_shards
from twothumbs.systems.features.doc2vec.native.word_copies import WordCopies
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings, rate_at, refuse_divergence
from twothumbs.systems.features.doc2vec.text import Load, TrainingText


class DocumentVectors:
    def __init__(self, documents: int, dimensions: int, rng: np.random.Generator) -> None:
        self._dimensions, self._rng = dimensions, rng
        self._width, self._room = padded_width(dimensions), Room()
        self._stored = DiskArray.scratch(np.float32, documents * self._width)

    @contextmanager
    def lent(self, load: Load, first_time: bool) -> Iterator[np.ndarray]:
        """A row for each of the load's documents, which is kept as the block leaves it."""
        if first_time:
            vectors = random_rows(len(load.documents), self._dimensions, self._rng)
        else:
            vectors = self._room.take(len(load.documents), self._width)
            for rows, place in self._parts(load, vectors):
                self._stored.read_into(rows, place)
        yield vectors
        for rows, place in self._parts(load, vectors):
            self._stored.write(rows, place)

    def _parts(self, load: Load, vectors: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
        """Each segment's rows, and where they are stored."""
        done = 0
        for first, last in load.segments:
            yield vectors[done : done + last - first], first * self._width
            done += last - first


def random_rows(rows: int, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform within ±1/dimensions, made in place."""
    matrix = zero_rows(rows, dimensions)
    rng.random(dtype=np.float32, out=matrix)
    matrix -= 0.5
    matrix *= 2 / dimensions
    matrix[:, dimensions:] = 0
    return matrix


Outcome = tuple[float, int]
"""A task's total loss, and how many targets it had."""

POOL_FLOATS = 2**16
"""A pool of negative samples has this many weights, so that it stays in a core's own cache."""
POOL_USES = 2
"""With more, a rare target gets its negative steps in too few bursts, which costs accuracy."""

LEAST_TEXT_FOR_A_TREE = 600_000
"""More trees have shorter paths, which teach a small text too little."""

MOST_RATE_TO_STRIDE = 0.05
MOST_STEP = 0.3
"""The rate times the inputs in a step."""
MOST_PUSH_TO_STRIDE = 0.0125
"""The rate times how often a position asks about one row. At twice this, weights can run away."""


def fit_native(
    text: TrainingText,
    settings: Doc2VecSettings,
    seed: int,
    threads: int,
    report: Callable[[float], None],
) -> tuple[Weights, list[float]]:
    """Train, and give the weights with each epoch's loss."""
    trainer = _Trainer(text, settings, np.random.default_rng(seed % 2**64), report)
    report(0.0)
    with threaded_map(min(threads, len(trainer.shards))) as each:
        return trainer.weights, [trainer.epoch(number, each) for number in range(settings.epochs)]


class _Trainer:
    def __init__(
        self,
        text: TrainingText,
        settings: Doc2VecSettings,
        rng: np.random.Generator,
        report: Callable[[float], None],
    ) -> None:
        self._text, self._settings, self._rng, self._report = text, settings, rng, report
        self._width, self._done, self._room = padded_width(settings.dimensions), 0.0, Room()
        counts, words, total = text.vocabulary.counts, len(text.vocabulary.words), len(text.targets)
        self.shards = deal_shards(counts, _count_tasks(text, settings))
        keep = keep_chances(counts, settings.subsample)
        self.weights = Weights(
            random_rows(words + 1 if settings.trains_words else 0, settings.dimensions, rng),
            zero_rows(len(counts) * settings.slots, settings.dimensions),
            huffman_tree(counts, self.shards) if settings.objective == "hierarchical" else None,
        )
        self._planner = Planner(
            settings=settings,
            keep=keep,
            key=int(rng.integers(2**63)),
            tree=self.weights.tree,
            words=words if settings.trains_words else None,
            sharing=settings.sharing(total),
        )
        self._documents = DocumentVectors(len(text), settings.dimensions, rng)
        self._noises = [noise_over(targets, counts) for targets in self.shards]
        self._copies = None
        if settings.trains_words and len(self.shards) > 1:
            self._copies = WordCopies(self.weights.inputs, len(self.shards))
            kept = counts * (keep[:-1] / CERTAIN)
            self._frequencies = np.append(kept, len(text) * settings.window) / total

    def epoch(self, number: int, each: Callable[..., Iterator]) -> float:
        """Give the mean loss for a target."""
        schedule, outcomes = Schedule(self.shards, batch_size(self._settings), each), []
        for load in self._text.loads(self._width, self._rng, self._room):
            subsample = partial(self._planner.subsample, epoch=number, shifts=load.shifts)
            with self._documents.lent(load, first_time=number == 0) as vectors:
                for lessons, size in schedule.rounds(load.passages, subsample, self._rng):
                    outcomes += self._round(vectors, lessons, size, each)
                refuse_divergence(self._settings, vectors)
        loss, targets = np.sum(outcomes, axis=0)
        return float(loss / max(1, targets))

    def _round(
        self, vectors: np.ndarray, lessons: list[Lesson], size: float, each: Callable[..., Iterator]
    ) -> list[Outcome]:
        settings, copies = self._settings, self._copies
        share = float(size) / len(self._text.targets) / settings.epochs
        rate = rate_at(settings, self._done + share / 2)

        def teach(shard: int, lesson: Lesson, key: int) -> Outcome:
            draw = partial(_draw_pools, self._noises[shard], key, settings)
            batch, weights = self._planner.ask(lesson, draw), self.weights
            if copies:
                weights = replace(weights, inputs=copies.take(shard, batch.context))
            stride = _stride(settings, self._noises[shard], rate)
            loss = learn(settings, weights, vectors, batch, rate, learning=True, stride=stride)
            return loss, len(lesson.targets)

        keys = self._rng.integers(2**63, size=len(lessons)).tolist()
        outcomes = list(each(teach, range(len(lessons)), lessons, keys))
        if copies:
            copies.merge(size * self._frequencies, rate, each)
        self._done += share
        self._report(min(1.0, round(self._done, 9)))
        return outcomes


def _count_tasks(text: TrainingText, settings: Doc2VecSettings) -> int:
    """Into how many a load may be cut."""
    total, least = len(text.targets), settings.traits.task_sizes[0]
    load = total // text.count_loads(padded_width(settings.dimensions))
    if settings.objective == "negative":
        return load // least
    return min(2 * load // least, (total // LEAST_TEXT_FOR_A_TREE) ** 2)


def _stride(settings: Doc2VecSettings, noise: Noise, rate: float) -> int:
    """A row that comes up several times in one step moves that many times as far."""
    # Every position asks about a tree's root, but its answers pull both ways.
    repeats = settings.negative * noise.top_share if settings.objective == "negative" else 0.5
    is_safe = rate <= MOST_RATE_TO_STRIDE and rate * repeats <= MOST_PUSH_TO_STRIDE
    return min(settings.traits.stride, int(MOST_STEP / rate)) if is_safe else 1


def _draw_pools(noise: Noise, key: int, settings: Doc2VecSettings, count: int) -> np.ndarray:
    """Draw negatives in pools that are each used several times over, to spare memory traffic."""
    row_floats = padded_width(settings.dimensions) * settings.slots
    pool = max(POOL_FLOATS // row_floats, 4 * settings.negative)
    pools = -(-count // (pool * POOL_USES))
    return noise.draw(pools * pool, key).reshape(pools, pool).repeat(POOL_USES, axis=0).ravel()
