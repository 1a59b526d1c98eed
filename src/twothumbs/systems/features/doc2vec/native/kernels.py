"""One kernel for each architecture. Each works through a batch and returns its total loss."""

import math

import numpy as np

from twothumbs.systems.features.doc2vec.model import LANES, Weights, zero_rows
from twothumbs.systems.features.doc2vec.native.batches import TrainingBatch
from twothumbs.systems.features.doc2vec.native.compiling import compiled, step
from twothumbs.systems.features.doc2vec.native.simd import (
    Row,
    add_scaled,
    cut_short,
    exchange,
    prefetch_item,
    row_of,
    rows_of,
)
from twothumbs.systems.features.doc2vec.native.steps import (
    CHANGE,
    HIDDEN,
    WASTE,
    ZEROS,
    Network,
    asked,
    correct,
    judge,
    predict,
    score,
)
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings

_LARGEST_GROUP = 6
"""A target and five negative samples, whose sums just fill the registers."""
_WORDS_AHEAD = 12
_PAIR = (0, 0)
"""DM takes a window's words two at a time."""


def learn(
    settings: Doc2VecSettings,
    weights: Weights,
    documents: np.ndarray,
    batch: TrainingBatch,
    rate: float,
    *,
    learning: bool,
    stride: int = 1,
) -> float:
    """Apply a batch to the documents' vectors and, if `learning`, to the weights.

    Plain DBOW takes `stride` positions in a step, or all those that share their negatives.
    """
    kernel = {
        "dbow": _dbow,
        # Fixed word vectors have no bearing on a document's.
        "dbow-words": _dbow_words if learning else _dbow,
        "dm-mean": _dm,
        "dm-sum": _dm,
        "dm-concat": _dm_concat,
    }[settings.architecture]
    group = 1 + math.ceil((_LARGEST_GROUP - 1) / batch.weights[0])
    network = Network(
        documents,
        np.ascontiguousarray(weights.inputs),
        np.ascontiguousarray(weights.outputs).reshape(-1, settings.slots * documents.shape[1]),
        zero_rows(WASTE + 1, settings.dimensions),
        np.empty((1, len(batch.outputs)), np.float32),
        (0,) * group,
        (0,) * math.ceil(group / 2),
        max(stride, int(batch.weights[0])),
        settings.architecture == "dm-mean",
        learning,
        np.float32(rate),
        np.float32(settings.weight_decay),
    )
    return compiled(kernel)(network, batch)


def _dbow(network: Network, batch: TrainingBatch) -> float:
    """The document predicts each target."""
    total, stride = 0.0, network.stride
    for passage in range(len(batch.owners)):
        document, position, last = _open(network, batch, passage)
        while position < last:
            following = min(position + stride, last)
            total += predict(network, batch, asked(batch, position, following), document)
            position = following
    return total


def _dbow_words(network: Network, batch: TrainingBatch) -> float:
    """Each word in the window predicts the target, and then the document does."""
    total = 0.0
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            questions = asked(batch, position, position + 1)
            for neighbour in _window(batch, position):
                _fetch(network.inputs, batch.context[neighbour + _WORDS_AHEAD])
                word = _word(network, batch, neighbour)
                predict(network, batch, questions, word)
            total += predict(network, batch, questions, document)
    return total


def _dm(network: Network, batch: TrainingBatch) -> float:
    """The mean or sum of the document and the window predicts the target."""
    total, width = 0.0, network.documents.shape[1]
    hidden, change = row_of(network.scratch, HIDDEN), row_of(network.scratch, CHANGE)
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            window = _window(batch, position)
            # As in gensim, either the hidden layer or its step is divided among the inputs.
            share = 1 / (1 + window.stop - window.start)
            forward, backward = (share, 1.0) if network.averaged else (1.0, share)
            sums = hidden, np.float32(forward), document
            for neighbour in range(window.start, max(window.stop, window.start + 1), len(_PAIR)):
                coming = rows_of(network.inputs, batch.context, neighbour + _WORDS_AHEAD, _PAIR, 0)
                words = _pair(network, batch, neighbour, window.stop, ZEROS)
                exchange(words, forward, sums, (), (width, coming))
                sums = hidden, np.float32(1), hidden
            questions = asked(batch, position, position + 1)
            score(network, batch, questions, hidden, 0)
            loss, shrink = judge(network, batch, questions)
            total += loss
            correct(network, batch, questions, hidden, 0, change, -shrink)
            add_scaled(document, backward, change, (width, ()))
            if network.learning:
                for neighbour in range(window.start, window.stop, len(_PAIR)):
                    words = _pair(network, batch, neighbour, window.stop, WASTE)
                    exchange(words, backward, (), (change,), (width, ()))
    return total


def _dm_concat(network: Network, batch: TrainingBatch) -> float:
    """The document and the window, side by side, predict the target."""
    total = 0.0
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            questions, window = asked(batch, position, position + 1), _window(batch, position)
            score(network, batch, questions, document, 0)
            for neighbour in window:
                _fetch(network.inputs, batch.context[neighbour + _WORDS_AHEAD])
                word, slot = _word(network, batch, neighbour), 1 + neighbour - window.start
                score(network, batch, questions, word, slot)
            loss, shrink = judge(network, batch, questions)
            total += loss
            correct(network, batch, questions, document, 0, document, 1 - shrink)
            if network.learning:
                for neighbour in window:
                    word, slot = _word(network, batch, neighbour), 1 + neighbour - window.start
                    correct(network, batch, questions, word, slot, word, 1 - shrink)
    return total


@step
def _open(network: Network, batch: TrainingBatch, passage: int) -> tuple[Row, int, int]:
    """A passage's document, and its span of positions."""
    _fetch(network.documents, batch.owners[min(passage + 1, len(batch.owners) - 1)])
    document = row_of(network.documents, batch.owners[passage])
    return document, batch.bounds[passage], batch.bounds[passage + 1]


@step
def _window(batch: TrainingBatch, position: int) -> range:
    return range(batch.windows[np.uint64(position)], batch.windows[np.uint64(position + 1)])


@step
def _word(network: Network, batch: TrainingBatch, neighbour: int) -> Row:
    return row_of(network.inputs, batch.context[np.uint64(neighbour)])


@step
def _pair(
    network: Network, batch: TrainingBatch, neighbour: int, last: int, spare: int
) -> tuple[Row, Row]:
    words = rows_of(network.inputs, batch.context, neighbour, _PAIR, 0)
    return cut_short(words, last - neighbour, row_of(network.scratch, spare))


@step
def _fetch(matrix: np.ndarray, row: int) -> None:
    for column in range(0, matrix.shape[1], LANES):
        prefetch_item(matrix, row * matrix.shape[1] + column)
