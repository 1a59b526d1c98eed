"""A trained doc2vec model: all that is needed to infer a vector, whichever engine trained it."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.corpus.tokens.table import offsets_of
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings

LANES = 16
"""Rows of weights are padded with zeros to a multiple of this many floats: one cache line."""
_MOST_SHARING = 4


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The targets that a model predicts: its words, then its n-grams, order by order."""

    words: list[str]
    """Most frequent first."""
    grams: list[np.ndarray]
    """For each order above 1, a row of word numbers for each n-gram."""
    counts: np.ndarray
    """How often each target occurred in training."""


@dataclass(frozen=True, eq=False)
class Tree:
    """The tree of hierarchical softmax. Target t's path is `turns[offsets[t]:offsets[t + 1]]`."""

    turns: np.ndarray
    """Twice an inner node's number, plus 1 where its score should be positive."""
    offsets: np.ndarray


@dataclass(frozen=True, eq=False)
class Weights:
    """The parameters that documents share."""

    inputs: np.ndarray
    """A row for each word, and one for what lies past a document's ends. Plain DBOW has none."""
    outputs: np.ndarray
    """`settings.slots` rows for each target, or for each inner node of the tree."""
    tree: Tree | None


@dataclass(frozen=True, eq=False)
class Doc2VecModel:
    """A trained model. It does not keep the training documents' vectors."""

    settings: Doc2VecSettings
    seed: int
    vocabulary: Vocabulary
    weights: Weights
    losses: list[float]
    """Each epoch's mean loss for a target, in nats. Empty from gensim, which has none."""
    documents: int
    """How many documents it was trained on."""
    notes: list[str]
    """What happened in training that bears on the results."""
    sharing: int = 1
    """How many targets share one set of negative samples, in inference.

    Training gives 1. A file may say more, and then its classifier was fitted to such vectors."""

    def __post_init__(self) -> None:
        # The kernels check no bounds, and a model may come from a damaged file.
        if not (_vocabulary_fits(self) and _weights_fit(self) and _objective_fits(self)):
            raise InputError(
                "The doc2vec model is damaged: its arrays do not fit its settings. Train it again."
            )

    @property
    def words(self) -> list[str]:
        """The known words, most frequent first."""
        return self.vocabulary.words

    @property
    def word_vectors(self) -> np.ndarray | None:
        """A row for each of `words`, or None where the architecture never trains them."""
        if not self.settings.trains_words:
            return None
        return self.weights.inputs[:-1, : self.settings.dimensions]


def survival(counts: np.ndarray, subsample: float) -> np.ndarray:
    """Each target's chance of surviving subsampling."""
    rarity = subsample * counts.sum() / counts if subsample else np.ones(len(counts))
    return np.minimum(1, np.sqrt(rarity) + rarity)


def padded_width(dimensions: int) -> int:
    """How many floats a row of weights takes.

    >>> padded_width(100)
    112
    """
    return LANES * math.ceil(dimensions / LANES)


def zero_rows(rows: int, dimensions: int) -> np.ndarray:
    """Make a padded matrix of zeros in which each row starts a cache line."""
    return _aligned(np.zeros, rows, padded_width(dimensions))


class Room:
    """Memory that is used again and again, since new memory is slow."""

    def __init__(self) -> None:
        self._floats = np.empty(0, np.float32)

    def take(self, *shape: int) -> np.ndarray:
        """Floats from the start of a cache line, with no values set, until the next call."""
        if len(self._floats) < (size := math.prod(shape)):
            self._floats = _aligned(np.empty, size * 5 // 4, 1).ravel()
        return self._floats[:size].reshape(shape)


def _aligned(make: Callable[..., np.ndarray], rows: int, width: int) -> np.ndarray:
    floats = make(rows * width + LANES, np.float32)
    skip = -floats.ctypes.data // floats.itemsize % LANES
    return floats[skip : skip + rows * width].reshape(rows, width)


def _vocabulary_fits(model: Doc2VecModel) -> bool:
    words, grams, counts = model.words, model.vocabulary.grams, model.vocabulary.counts
    return (
        [rows.shape[1:] for rows in grams] == [(order,) for order in model.settings.orders[1:]]
        and all(_are_indices(rows, len(words)) for rows in grams)
        and _is_array(counts, np.int64, len(words) + sum(map(len, grams)))
        and len(words) > 0
        and counts.min() > 0
    )


def _weights_fit(model: Doc2VecModel) -> bool:
    settings, weights = model.settings, model.weights
    width = padded_width(settings.dimensions)
    inputs = len(model.words) + 1 if settings.trains_words else 0
    outputs = len(model.vocabulary.counts) * settings.slots
    return _is_array(weights.inputs, np.float32, inputs, width) and _is_array(
        weights.outputs, np.float32, outputs, width
    )


def _objective_fits(model: Doc2VecModel) -> bool:
    tree, targets = model.weights.tree, len(model.vocabulary.counts)
    if tree is None:
        return model.settings.objective == "negative" and 1 <= model.sharing <= _MOST_SHARING
    return (
        model.sharing == 1
        and _is_array(tree.offsets, np.int64, targets + 1)
        and tree.offsets[0] == 0
        and tree.offsets.min() == 0
        and np.diff(tree.offsets).min() >= 0
        and _is_array(tree.turns, np.int32, tree.offsets[-1])
        and _are_indices(tree.turns, 2 * targets)
    )


def _is_array(array: np.ndarray, dtype: type, *shape: int) -> bool:
    return array.dtype == dtype and array.shape == shape


def _are_indices(array: np.ndarray, limit: int) -> bool:
    return array.dtype == np.int32 and array.min(initial=0) >= 0 and array.max(initial=0) < limit


def huffman_tree(counts: np.ndarray, shards: Sequence[np.ndarray]) -> Tree:
    """Build a tree for each shard of the targets. Each path runs from its leaf up to that root.

    >>> np.diff(huffman_tree(np.array([8, 4, 2, 1]), [np.arange(4)]).offsets).tolist()
    [1, 2, 3, 3]
    """
    leaves = len(counts)
    sizes, merged = [*counts.tolist(), math.inf], list[int]()
    for shard in shards:
        # Leaves wait in one queue and inner nodes in another, and both stay sorted.
        waiting = deque([*shard[np.argsort(counts[shard], kind="stable")].tolist(), leaves])
        made = deque[int]()
        for _ in range(len(shard) - 1):
            for _ in range(2):
                inner_is_smaller = made and sizes[made[0]] < sizes[waiting[0]]
                merged.append((made if inner_is_smaller else waiting).popleft())
            made.append(len(sizes))
            sizes.append(sizes[merged[-2]] + sizes[merged[-1]])
    turn_into = np.full(len(sizes), -1, np.int32)  # From each node's parent; a root has none.
    turn_into[merged] = np.arange(len(merged))

    levels = [turn_into[:leaves]]
    while (below := levels[-1]).max() >= 0:
        levels.append(np.where(below >= 0, turn_into[leaves + 1 + below // 2], below))
    paths = np.column_stack(levels)
    return Tree(paths[paths >= 0], offsets_of(np.count_nonzero(paths >= 0, axis=1)))
