"""Train an attention network, by AdamW (Loshchilov and Hutter 2019) at a falling rate."""

import math
from collections.abc import Iterator

import numpy as np
from pydantic import Field
from scipy.special import softmax

from twothumbs.core.progress import Progress
from twothumbs.core.sequences import Sequences
from twothumbs.core.settings import Settings
from twothumbs.corpus.questions import UNKNOWN
from twothumbs.systems.classifiers.attention.network import Weights, Wiring, forward, shapes_of

_RATE, _BATCH, _FEWEST_STEPS, _UNIT_DROPOUT = 3e-3, 32, 200, 0.25
_VECTORS_TO_STANDARDISE = 30_000
_LENGTH_NOISE = 3
"""Texts of about one length share a batch, which then needs little padding."""
_NEVER_SEEN = -10.0


class NetworkSettings(Settings):
    epochs: int = Field(default=8, ge=1, le=1_000)
    width: int = Field(default=128, ge=1, le=4_096)
    dropout: float = Field(default=0.3, ge=0, le=0.9)
    weight_decay: float = Field(default=1.0, ge=0, le=100)


class AdamW:
    """With the usual constants."""

    def __init__(self, weights: Weights, decay: float) -> None:
        self._weights, self._decay, self._steps = weights, decay, 0
        self._moments = {name: np.zeros((2, *w.shape), w.dtype) for name, w in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        stride, scale = rate / (1 - 0.9**self._steps), 1 / (1 - 0.999**self._steps)
        for name, gradient in gradients.items():
            weight, (mean, square) = self._weights[name], self._moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            weight *= 1 - rate * self._decay
            weight -= stride * mean / (np.sqrt(scale * square) + 1e-8)


def train(
    settings: NetworkSettings,
    wiring: Wiring,
    texts: Sequences,
    labels: np.ndarray,
    seed: int,
    progress: Progress,
) -> Weights:
    """`labels` has a column for each question."""
    random, inputs = np.random.default_rng(seed), texts.shape[1]
    epochs = max(settings.epochs, math.ceil(_FEWEST_STEPS / math.ceil(len(texts) / _BATCH)))
    batches = [batch for _ in range(epochs) for batch in _batches(texts, random)]
    some = texts.sample(_VECTORS_TO_STANDARDISE).astype(np.float32)
    weights = _first_weights(shapes_of(wiring, inputs, settings.width), random)
    optimiser = AdamW(weights, settings.weight_decay)
    weights |= {"mean": some.mean(axis=0), "scale": 1 / some.std(axis=0).clip(1e-4)}
    for done, rows in enumerate(batches):
        vectors, real = texts[rows].padded()
        kept = (
            _dropout((len(rows), 1, inputs), settings.dropout, random),
            _dropout((*real.shape, settings.width), _UNIT_DROPOUT, random),
        )
        logits, gradients = forward(weights, wiring, vectors, real, kept)
        errors = errors_of(logits, wiring, labels[rows]) / len(rows)
        optimiser.step(gradients(errors), _RATE * (1 - done / len(batches)))
        progress("Training attention", (done + 1) / len(batches))
    seen = [np.isin(range(size), own) for size, own in zip(wiring.sizes, labels.T, strict=True)]
    weights["bias"][~np.concatenate(seen)] = _NEVER_SEEN
    return weights


def errors_of(logits: np.ndarray, wiring: Wiring, labels: np.ndarray) -> np.ndarray:
    """The gradient of the cross entropy. A question that a text leaves unanswered adds nothing."""
    answers = zip(wiring.by_question(logits), labels.T[..., None], strict=True)
    return np.hstack(
        [
            (softmax(its, axis=1) - (own == range(its.shape[1]))) * (own != UNKNOWN)
            for its, own in answers
        ]
    )


def _first_weights(shapes: dict[str, tuple[int, ...]], random: np.random.Generator) -> Weights:
    """Uniform, within one over the root of how many inputs a layer's unit has."""
    reaches = {
        name: shapes[name.replace("bias", "weight")][-1] ** -0.5 if "." in name else 0
        for name in shapes
    }
    return {
        name: random.uniform(-reach, reach, shapes[name]).astype(np.float32)
        for name, reach in reaches.items()
    }


def _dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> np.ndarray:
    return (random.random(shape, np.float32) >= share) * np.float32(1 / (1 - share))


def _batches(texts: Sequences, random: np.random.Generator) -> Iterator[np.ndarray]:
    order = np.argsort(texts.lengths + random.normal(0, _LENGTH_NOISE, len(texts)))
    batches = np.array_split(order, math.ceil(len(order) / _BATCH))
    return (batches[at] for at in random.permutation(len(batches)))
