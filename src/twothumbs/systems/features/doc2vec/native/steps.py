"""The output layer, which every architecture and both objectives share.

A position asks some yes-or-no questions. Each is a logistic regression of the hidden layer on one
output, and the loss is the sum of their -log probabilities.
"""

from typing import Any, NamedTuple

import numpy as np

from twothumbs.systems.features.doc2vec.native.batches import TrainingBatch
from twothumbs.systems.features.doc2vec.native.compiling import step
from twothumbs.systems.features.doc2vec.native.simd import (
    Row,
    advance,
    cut_short,
    dots,
    exchange,
    row_of,
    rows_of,
)

# The logistic function is tabulated between -REACH and REACH, and is flat beyond.
_REACH, _STEPS_PER_UNIT = np.float32(8), np.float32(64)
_SCORES = np.arange(-_REACH, _REACH + 1, 1 / _STEPS_PER_UNIT) + 0.5 / _STEPS_PER_UNIT
_ERRORS = (np.array([0, 1]) - 1 / (1 + np.exp(-_SCORES[:, None]))).astype(np.float32).ravel()
_LOSSES = np.logaddexp(0, _SCORES[:, None] * [1, -1]).astype(np.float32).ravel()

_GROUPS_AHEAD = 2
"""How far ahead outputs are fetched."""

HIDDEN, CHANGE, ZEROS, WASTE = range(4)
"""The rows of a network's scratch. The last two fill a group that is short, to read or to write."""


class Network(NamedTuple):
    documents: np.ndarray
    inputs: np.ndarray
    outputs: np.ndarray
    """A row is as wide as the hidden layer."""
    scratch: np.ndarray
    moves: np.ndarray
    """One row, with room for a step's questions."""
    group: tuple[int, ...]
    """An item for each question that is taken at once."""
    fetched: tuple[int, ...]
    """An item for each row that a pass over a group fetches ahead."""
    stride: int
    """How many positions plain DBOW takes in one step."""
    averaged: bool
    """Whether DM takes the mean of its inputs, or their sum."""
    learning: bool
    """Whether inputs and outputs move. Documents always do."""
    rate: np.float32
    decay: np.float32
    """Each question adds half this times the squares of its two vectors to what is minimised."""


Questions = tuple[int, int]
"""The first, and the one after the last."""


@step
def asked(batch: TrainingBatch, first: int, last: int) -> Questions:
    """The questions of the positions from `first` up to `last`."""
    # Unsigned indices spare numba's test for negative ones.
    return batch.edges[np.uint64(first)], batch.edges[np.uint64(last)]


@step
def predict(network: Network, batch: TrainingBatch, questions: Questions, hidden: Row) -> float:
    """Move a hidden layer and its outputs one step, and give the loss."""
    score(network, batch, questions, hidden, 0)
    loss, shrink = judge(network, batch, questions)
    correct(network, batch, questions, hidden, 0, hidden, 1 - shrink)
    return loss


@step
def score(
    network: Network, batch: TrainingBatch, questions: Questions, hidden: Row, slot: int
) -> None:
    """Find what one slot of the hidden layer adds to each score. The first slot starts them."""
    (first, last), width = questions, network.documents.shape[1]
    question, column = first, slot * width
    while question < last:
        outputs = rows_of(network.outputs, batch.outputs, question, network.group, column)
        ahead = question + _GROUPS_AHEAD * len(outputs)
        coming = rows_of(network.outputs, batch.outputs, ahead, network.fetched, column)
        scores = advance(row_of(network.moves, 0), question - first)
        dots(scores, slot > 0, outputs, hidden, (width, coming))
        question += len(outputs)


@step
def judge(network: Network, batch: TrainingBatch, questions: Questions) -> tuple[Any, Any]:
    """Turn each score into how far to move along its gradient.

    Give the loss, and the share of itself that the hidden layer loses to weight decay.
    """
    (first, last), moves = questions, row_of(network.moves, 0)
    loss, total = np.float32(0), np.float32(0)
    for index in range(last - first):
        answer = batch.answers[np.uint64(first + index)]
        # In this order, a score of NaN too stays inside the table.
        clamped = min(_REACH, max(-_REACH, moves[index]))
        entry = np.uint32(2 * np.int32((clamped + _REACH) * _STEPS_PER_UNIT) + answer)
        weight = batch.weights[answer]
        moves[index] = network.rate * weight * _ERRORS[entry]
        loss, total = loss + weight * _LOSSES[entry], total + weight
    for index in range(len(network.group) - 1):
        moves[last - first + index] = 0
    return loss, network.rate * network.decay * total


@step
def correct(
    network: Network,
    batch: TrainingBatch,
    questions: Questions,
    hidden: Row,
    slot: int,
    into: Row,
    scale: float,
) -> None:
    """Move one slot of each output. `into` becomes `scale * hidden`, plus that slot's step."""
    (first, last), width = questions, network.documents.shape[1]
    question, column = first, slot * width
    sums, shrink = (into, np.float32(scale), hidden), network.rate * network.decay
    while question < last:
        outputs = rows_of(network.outputs, batch.outputs, question, network.group, column)
        outputs = cut_short(outputs, last - question, row_of(network.scratch, ZEROS))
        # The half of a later group that `score` left unfetched.
        ahead = question + (_GROUPS_AHEAD + 1) * len(outputs) - len(network.fetched)
        span = width, rows_of(network.outputs, batch.outputs, ahead, network.fetched, column)
        moves = advance(row_of(network.moves, 0), question - first)
        if not network.learning:
            exchange(outputs, moves, sums, (), span)
        elif network.decay:
            # Where weights differ, only a step's first question is about a target.
            own, others = batch.weights[batch.answers[np.uint64(question)]], batch.weights[0]
            keeps = np.float32(1 - shrink * own), np.float32(1 - shrink * others)
            exchange(outputs, moves, sums, (hidden, keeps[0], keeps[1]), span)
        else:
            exchange(outputs, moves, sums, (hidden,), span)
        sums, question = (into, np.float32(1), into), question + len(outputs)
