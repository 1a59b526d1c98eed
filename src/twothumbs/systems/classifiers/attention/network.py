"""A small network over a text's vectors, in which each question has its own attention.

Arrays run by text, then by place in the text, and last by unit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

Weights = dict[str, np.ndarray]
Gradients = Callable[[np.ndarray], Weights]
"""From a loss's gradient by the logits to those by the weights."""

_NEIGHBOURS = 3
_GELU = np.sqrt(2 / np.pi, dtype=np.float32) * np.array([1, 0.044715], np.float32)
"""Hendrycks and Gimpel's (2016) approximation by tanh."""


@dataclass(frozen=True)
class Wiring:
    """How the questions of a network are joined."""

    values: list[list[int]]
    """For each class of each question, which of a vector's scores it averages."""
    leaders: list[int]
    """For each question, the one whose attention it starts from. That may be itself."""

    @property
    def sizes(self) -> list[int]:
        """How many classes each question has."""
        return list(map(len, self.values))

    def by_question(self, logits: np.ndarray) -> list[np.ndarray]:
        return np.split(logits, np.cumsum(self.sizes)[:-1], axis=-1)

    @cached_property
    def to_looks(self) -> np.ndarray:
        """The matrix that adds each leader's attention to that of its followers."""
        own = np.eye(len(self.leaders), dtype=np.float32)
        return np.maximum(own, own[:, self.leaders])

    @cached_property
    def asked(self) -> tuple[np.ndarray, np.ndarray]:
        """For each logit, its question and its score."""
        return np.repeat(range(len(self.values)), self.sizes), np.concatenate(self.values)


def shapes_of(wiring: Wiring, inputs: int, width: int) -> dict[str, tuple[int, ...]]:
    """Those of the weights that are learned."""
    layers = {
        "hidden": (width, inputs),
        "context": (width, 1, 2 * _NEIGHBOURS + 1),
        "attention": (len(wiring.values), width),
        "scores": (1 + max(map(max, wiring.values)), width),
    }
    return {
        **{f"{name}.weight": shape for name, shape in layers.items()},
        **{f"{name}.bias": shape[:1] for name, shape in layers.items()},
        "bias": (sum(wiring.sizes),),
    }


def forward(
    weights: Weights,
    wiring: Wiring,
    vectors: np.ndarray,
    real: np.ndarray,
    kept: tuple[np.ndarray | int, np.ndarray | int] = (1, 1),
) -> tuple[np.ndarray, Gradients]:
    """A logit for each class of each question. Dropout multiplies inputs and units by `kept`."""
    real, taps = real[..., None], weights["context.weight"][:, 0].T.copy()
    inputs = vectors.astype(np.float32)
    inputs -= weights["mean"]
    inputs *= weights["scale"] * kept[0]
    sums = _linear(weights, "hidden", inputs)
    squares = sums * sums
    gate = (1 + np.tanh(sums * (_GELU[0] + _GELU[1] * squares))) / 2 * real
    alone = sums * gate
    taps[_NEIGHBOURS] += 1  # A unit keeps its own value, and gains its context.
    hidden = (_convolved(alone, taps) + weights["context.bias"]) * kept[1]
    looks = np.where(real, _linear(weights, "attention", hidden) @ wiring.to_looks, -np.inf)
    shares, scores = softmax(looks, axis=1), _linear(weights, "scores", hidden)
    means = shares.swapaxes(1, 2) @ scores

    def gradients(by_logits: np.ndarray) -> Weights:
        found = {"bias": by_logits.sum(axis=0)}

        def through(layer: str, given: np.ndarray, by_outputs: np.ndarray) -> None:
            found[f"{layer}.weight"] = _flat(by_outputs).T @ _flat(given)
            found[f"{layer}.bias"] = by_outputs.sum(axis=(0, 1))

        by_means = np.zeros_like(means)
        np.add.at(by_means, (np.arange(len(means))[:, None], *wiring.asked), by_logits)
        by_scores, by_shares = shares @ by_means, scores @ by_means.swapaxes(1, 2)
        by_looks = shares * (by_shares - (shares * by_shares).sum(axis=1, keepdims=True))
        by_looks = by_looks @ wiring.to_looks.T
        through("scores", hidden, by_scores)
        through("attention", hidden, by_looks)
        both = np.concatenate([weights["scores.weight"], weights["attention.weight"]])
        by_hidden = _times(np.concatenate([by_scores, by_looks], axis=2), both) * kept[1]
        by_taps = [np.einsum("tpu,tpu->u", by_hidden, each) for each in _shifted(alone)]
        found["context.weight"] = np.transpose(by_taps)[:, None]
        found["context.bias"] = by_hidden.sum(axis=(0, 1))
        slope = gate + alone * (1 - gate) * (2 * _GELU[0] + 6 * _GELU[1] * squares)
        through("hidden", inputs, _convolved(by_hidden, taps[::-1]) * slope)
        return found

    return means[:, *wiring.asked] + weights["bias"], gradients


def _linear(weights: Weights, layer: str, given: np.ndarray) -> np.ndarray:
    return _times(given, weights[f"{layer}.weight"].T) + weights[f"{layer}.bias"]


def _times(given: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """As `@`, which would make a small product for each text."""
    return (_flat(given) @ matrix).reshape(*given.shape[:2], -1)


def _flat(given: np.ndarray) -> np.ndarray:
    return given.reshape(-1, given.shape[2])


def _shifted(units: np.ndarray) -> np.ndarray:
    """For each tap of the convolution, what it meets at each place."""
    texts, places, width = units.shape
    wider = np.zeros((texts, places + 2 * _NEIGHBOURS, width), units.dtype)
    wider[:, _NEIGHBOURS:-_NEIGHBOURS] = units
    return sliding_window_view(wider, places, axis=1).transpose(1, 0, 3, 2)


def _convolved(units: np.ndarray, taps: np.ndarray) -> np.ndarray:
    return np.einsum("ktpu,ku->tpu", _shifted(units), taps)
