"""The native engine's training loop."""

from collections.abc import Callable
from functools import partial

import numpy as np

from twothumbs.features.doc2vec.model import Vocabulary, Weights, padded_width, zero_rows
from twothumbs.features.doc2vec.native.batches import Planner, batch_size, keep_chances
from twothumbs.features.doc2vec.native.chance import Noise, noise_over
from twothumbs.features.doc2vec.native.kernels import Learner
from twothumbs.features.doc2vec.native.schedule import Schedule, deal_shards
from twothumbs.features.doc2vec.native.threads import threaded_map
from twothumbs.features.doc2vec.passages import Passages
from twothumbs.features.doc2vec.rates import rate_at, refuse_divergence
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.doc2vec.tree import huffman_tree

POOL_FLOATS = 2**16
"""A pool of negative samples has this many weights, so that it stays in a core's own cache."""
POOL_USES = 8


def fit_native(
    passages: Passages,
    vocabulary: Vocabulary,
    settings: Doc2VecSettings,
    seed: int,
    threads: int,
    report: Callable[[float], None],
) -> tuple[Weights, list[float]]:
    """Train, and give the weights with each epoch's loss."""
    rng, counts = np.random.default_rng(seed % 2**64), vocabulary.counts
    documents = _random_rows(passages.owners[-1] + 1, settings.dimensions, rng)
    weights = _initial_weights(vocabulary, settings, rng)
    learner = Learner(settings, weights, documents, learning=True)
    keep = keep_chances(counts, settings.subsample)
    planner = Planner(settings, keep, weights.tree, int(rng.integers(2**63)), alone=False)
    shards = deal_shards(counts, settings.parallel)
    noises = [noise_over(targets, counts) for targets in shards]
    schedule = Schedule(passages, shards, batch_size(settings))

    def teach(epoch: int, rate: float, task: Passages, noise: Noise, key: int) -> tuple[float, int]:
        batch = planner.plan(task, epoch, partial(_draw_pools, noise, key, settings))
        return learner.learn(batch, rate), len(batch.targets)

    losses, done = [], 0.0
    with threaded_map(min(threads, len(shards))) as each:
        for epoch in range(settings.epochs):
            outcomes: list[tuple[float, int]] = []
            for tasks, share in schedule.rounds(rng):
                rate = rate_at(settings, done + share / settings.epochs / 2)
                keys = rng.integers(2**63, size=len(tasks)).tolist()
                outcomes += each(partial(teach, epoch, rate), tasks, noises, keys)
                done += float(share) / settings.epochs
                report(min(1.0, round(done, 9)))
            refuse_divergence(settings, documents)
            loss, targets = np.sum(outcomes, axis=0)
            losses.append(float(loss / max(1, targets)))
    return weights, losses


def _initial_weights(
    vocabulary: Vocabulary, settings: Doc2VecSettings, rng: np.random.Generator
) -> Weights:
    inputs = len(vocabulary.words) + 1 if settings.trains_words else 0
    return Weights(
        _random_rows(inputs, settings.dimensions, rng),
        zero_rows(len(vocabulary.counts) * settings.slots, settings.dimensions),
        huffman_tree(vocabulary.counts) if settings.objective == "hierarchical" else None,
    )


def _random_rows(rows: int, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform within ±1/dimensions, made in place."""
    matrix = zero_rows(rows, dimensions)
    rng.random(dtype=np.float32, out=matrix)
    matrix -= 0.5
    matrix *= 2 / dimensions
    matrix[:, dimensions:] = 0
    return matrix


def _draw_pools(noise: Noise, key: int, settings: Doc2VecSettings, count: int) -> np.ndarray:
    """Draw negatives in pools that are each used several times over, to spare memory traffic."""
    row_floats = padded_width(settings.dimensions) * settings.slots
    pool = max(POOL_FLOATS // row_floats, 4 * settings.negative)
    pools = -(-count // (pool * POOL_USES))
    return noise.draw(pools * pool, key).reshape(pools, pool).repeat(POOL_USES, axis=0).ravel()
