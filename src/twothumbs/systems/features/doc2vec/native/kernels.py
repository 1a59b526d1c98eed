"""One kernel for each architecture. Each works through a batch and returns its total loss."""

import math
from typing import Any

import numpy as np

from twothumbs.systems.features.doc2vec.model import LANES, Weights, zero_rows
from twothumbs.systems.features.doc2vec.native.batches import SLACK, TrainingBatch
from twothumbs.systems.features.doc2vec.native.compiling import compiled, step
from twothumbs.systems.features.doc2vec.native.simd import (
    Row,
    add_scaled,
    advance,
    dots,
    local_rows,
    prefetch_item,
    recurs,
    row_of,
    set_scaled,
)
from twothumbs.systems.features.doc2vec.native.steps import (
    NOTHING,
    Network,
    Questions,
    asked,
    correct,
    correct_all,
    decayed,
    judge,
    judge_all,
    move,
    outputs_of,
    score,
    score_all,
    width_of,
)
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings

_LARGEST_GROUP = 6
"""A target and five negative samples, whose sums just fill the registers."""
_LINES_AHEAD = 350
"""About so many cache lines are fetched ahead. More would push out those that are in use."""
_WHOLE = np.float32(1)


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
    """Apply a batch to the documents' vectors and, if `learning`, to the weights."""
    kernel = {
        "dbow": _dbow,
        # Fixed word vectors have no bearing on a document's.
        "dbow-words": _dbow_words if learning else _dbow,
        "dm-mean": _dm,
        "dm-sum": _dm,
        "dm-concat": _dm_concat,
    }[settings.architecture]
    group = 1 + math.ceil((_LARGEST_GROUP - 1) / batch.weights[0])
    lines = documents.shape[1] // LANES
    # Plain DBOW must fetch past its whole stride. The others need the room for their words.
    ahead = min(6, max(2, _LINES_AHEAD // (lines * group))) if kernel is _dbow else 3
    network = Network(
        documents,
        np.ascontiguousarray(weights.inputs),
        np.ascontiguousarray(weights.outputs).reshape(-1, settings.slots * documents.shape[1]),
        zero_rows(1, settings.dimensions),
        np.empty((1, len(batch.outputs) + stride * group), np.float32),
        (0,) * lines,
        (0,) * group,
        (0,) * (0 if kernel is _dbow_words else math.ceil(group / 2)),
        ahead,
        stride,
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
            questions = asked(batch, position, following)
            score_all(network, batch, questions, document, 0)
            loss, weight = judge_all(network, batch, questions)
            correct_all(network, batch, questions, document, 0, weight)
            total, position = total + loss, following
    return total


def _dbow_words(network: Network, batch: TrainingBatch) -> float:
    """Each word in the window predicts the target, and then the document does."""
    total, size = 0.0, len(network.group)
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            (question, end), window = asked(batch, position, position + 1), _window(batch, position)
            while question < end:
                for index in range(size):
                    coming = question + network.ahead * size + index
                    _fetch(network, network.outputs, batch.outputs[np.uint64(coming)])
                total += _predict_from_each(network, batch, (question, end), window, document)
                question += size
    return total


@step
def _predict_from_each(
    network: Network, batch: TrainingBatch, questions: Questions, window: range, document: Row
) -> Any:
    """Ask one group of questions of each input, with its outputs held in registers meanwhile."""
    (question, end), start, totals = questions, window.start, NOTHING
    room, stride = row_of(network.moves, 0), 1 if _has_run(batch, window) else network.stride
    width, held = width_of(network), local_rows(network.group, network.lines)
    outputs = outputs_of(network, batch, question, end, 0)
    for index in range(len(held)):
        set_scaled(held[index], 1, outputs[index], (width, ()))
    while start <= window.stop:
        count = min(stride, window.stop + 1 - start)
        for at in range(count):
            hidden = _word(network, batch, start + at) if start + at < window.stop else document
            group = question, end, advance(room, at * len(held))
            coming = (_word(network, batch, start + at + _words_ahead(network)),)
            dots(group[2], False, held, hidden, (width, coming))
            totals = judge(network, batch, group, NOTHING)
        kept = np.float32(1 - decayed(network, totals[1]))
        for at in range(count):
            hidden = _word(network, batch, start + at) if start + at < window.stop else document
            group = question, end, advance(room, at * len(held))
            move(network, batch, group, held, hidden, (hidden, kept, hidden), (width, ()))
        start += count
    # Their changes are added, since a group may ask twice about one output.
    for index in range(len(held)):
        add_scaled(held[index], -1, outputs[index], (width, ()))
    for index in range(len(held)):
        add_scaled(outputs[index], 1, held[index], (width, ()))
    return totals[0]


@step
def _has_run(batch: TrainingBatch, window: range) -> bool:
    """In "* * *" or "= - =", one word would take many steps at once, and could run away."""
    start, end, found = window.start, window.stop, False
    while start < end:
        found |= recurs(batch.context, start, 1, end) | recurs(batch.context, start, 2, end)
        start += LANES
    return found


def _dm(network: Network, batch: TrainingBatch) -> float:
    """The mean or sum of the document and the window predicts the target."""
    total, span, moves = 0.0, (width_of(network), ()), local_rows((0,), (0,))[0]  # One short row.
    hidden, change = local_rows((0, 0), network.lines)
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            (question, end), window = asked(batch, position, position + 1), _window(batch, position)
            # As in gensim, either the hidden layer or its step is divided among the inputs.
            share = np.float32(1) / np.float32(1 + window.stop - window.start)
            forward, backward = (share, _WHOLE) if network.averaged else (_WHOLE, share)
            set_scaled(hidden, forward, document, span)
            for neighbour in window:
                coming = (_word(network, batch, neighbour + _words_ahead(network)),)
                add_scaled(hidden, forward, _word(network, batch, neighbour), (span[0], coming))
            set_scaled(change, 0, hidden, span)
            totals = NOTHING
            while question < end:
                group = question, end, moves
                score(network, batch, group, hidden, 0)
                totals = judge(network, batch, group, totals)
                correct(network, batch, group, hidden, 0, change, 1)
                question += len(network.group)
            total += totals[0]
            if network.decay:
                add_scaled(change, -decayed(network, totals[1]), hidden, span)
            add_scaled(document, backward, change, span)
            if network.learning:
                for neighbour in window:
                    add_scaled(_word(network, batch, neighbour), backward, change, span)
    return total


def _dm_concat(network: Network, batch: TrainingBatch) -> float:
    """The document and the window, side by side, predict the target."""
    total = 0.0
    for passage in range(len(batch.owners)):
        document, first, last = _open(network, batch, passage)
        for position in range(first, last):
            questions, window = asked(batch, position, position + 1), _window(batch, position)
            score_all(network, batch, questions, document, 0)
            for neighbour in window:
                _fetch(network, network.inputs, batch.context[neighbour + _words_ahead(network)])
                word, slot = _word(network, batch, neighbour), 1 + neighbour - window.start
                score_all(network, batch, questions, word, slot)
            loss, weight = judge_all(network, batch, questions)
            total += loss
            correct_all(network, batch, questions, document, 0, weight)
            if network.learning:
                for neighbour in window:
                    word, slot = _word(network, batch, neighbour), 1 + neighbour - window.start
                    correct_all(network, batch, questions, word, slot, weight)
    return total


@step
def _open(network: Network, batch: TrainingBatch, passage: int) -> tuple[Row, int, int]:
    """A passage's document, and its span of positions."""
    _fetch(network, network.documents, batch.owners[min(passage + 1, len(batch.owners) - 1)])
    document = row_of(network.documents, batch.owners[passage])
    return document, batch.bounds[passage], batch.bounds[passage + 1]


@step
def _window(batch: TrainingBatch, position: int) -> range:
    return range(batch.windows[np.uint64(position)], batch.windows[np.uint64(position + 1)])


@step
def _word(network: Network, batch: TrainingBatch, neighbour: int) -> Row:
    return row_of(network.inputs, batch.context[np.uint64(neighbour)])


@step
def _words_ahead(network: Network) -> int:
    return min(SLACK - 1, _LINES_AHEAD // len(network.lines))


@step
def _fetch(network: Network, matrix: np.ndarray, row: int) -> None:
    width = width_of(network)
    for column in range(0, width, LANES):
        prefetch_item(matrix, row * width + column)
