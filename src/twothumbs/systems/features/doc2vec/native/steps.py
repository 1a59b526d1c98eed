"""The output layer, which every architecture and both objectives share.

A position asks some yes-or-no questions. Each is a logistic regression of the hidden layer on one
output, and the loss is the sum of their -log probabilities.
"""

from typing import Any, NamedTuple

import numpy as np

from twothumbs.systems.features.doc2vec.model import LANES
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


class Network(NamedTuple):
    documents: np.ndarray
    inputs: np.ndarray
    outputs: np.ndarray
    """A row is as wide as the hidden layer."""
    zeros: np.ndarray
    """One row, which fills a group that is short."""
    moves: np.ndarray
    """One row, with room for a step's questions."""
    lines: tuple[int, ...]
    """An item for each cache line of a row. Lengths of tuples are constants to the compiler."""
    group: tuple[int, ...]
    """An item for each question that is taken at once."""
    fetched: tuple[int, ...]
    """An item for each row that a pass over a group fetches ahead."""
    ahead: int
    """By how many groups."""
    stride: int
    """How many positions plain DBOW takes in a step, or how many inputs DBOW with words does."""
    averaged: bool
    """Whether DM takes the mean of its inputs, or their sum."""
    learning: bool
    """Whether inputs and outputs move. Documents always do."""
    rate: np.float32
    decay: np.float32
    """Each question adds half this times the squares of its two vectors to what is minimised."""


Questions = tuple[int, int]
"""The first, and the one after the last."""
Group = tuple[int, int, Row]
"""Its first question, the end of the step's, and a row for its scores and then its moves."""
Totals = tuple[Any, Any]
"""Of the losses, and of the questions' weights."""
NOTHING: Totals = np.float32(0), np.float32(0)


@step
def width_of(network: Network) -> int:
    return len(network.lines) * LANES


@step
def asked(batch: TrainingBatch, first: int, last: int) -> Questions:
    """The questions of the positions from `first` up to `last`."""
    # Unsigned indices spare numba's test for negative ones.
    return batch.edges[np.uint64(first)], batch.edges[np.uint64(last)]


@step
def score_all(
    network: Network, batch: TrainingBatch, questions: Questions, hidden: Row, slot: int
) -> None:
    question = questions[0]
    while question < questions[1]:
        score(network, batch, _group(network, questions, question), hidden, slot)
        question += len(network.group)


@step
def judge_all(network: Network, batch: TrainingBatch, questions: Questions) -> Totals:
    question, totals = questions[0], NOTHING
    while question < questions[1]:
        totals = judge(network, batch, _group(network, questions, question), totals)
        question += len(network.group)
    return totals


@step
def correct_all(
    network: Network,
    batch: TrainingBatch,
    questions: Questions,
    hidden: Row,
    slot: int,
    weight: Any,
) -> None:
    """Move one slot of the hidden layer and of each output. The questions have so much `weight`."""
    question, kept = questions[0], np.float32(1 - decayed(network, weight))
    while question < questions[1]:
        correct(network, batch, _group(network, questions, question), hidden, slot, hidden, kept)
        question, kept = question + len(network.group), np.float32(1)


@step
def _group(network: Network, questions: Questions, question: int) -> Group:
    return question, questions[1], advance(row_of(network.moves, 0), question - questions[0])


@step
def decayed(network: Network, weight: Any) -> Any:
    """The share of itself that a vector loses, by questions of so much weight."""
    return network.rate * network.decay * weight


@step
def score(network: Network, batch: TrainingBatch, group: Group, hidden: Row, slot: int) -> None:
    """Find what one slot of the hidden layer adds to each score. The first slot starts them."""
    (question, _, scores), width = group, width_of(network)
    outputs = rows_of(network.outputs, batch.outputs, question, network.group, slot * width)
    ahead = question + network.ahead * len(outputs)
    coming = rows_of(network.outputs, batch.outputs, ahead, network.fetched, slot * width)
    dots(scores, slot > 0, outputs, hidden, (width, coming))


@step
def judge(network: Network, batch: TrainingBatch, group: Group, totals: Totals) -> Totals:
    """Turn each score into how far to move along its gradient, and add to the totals."""
    (question, last, moves), (loss, total) = group, totals
    for index in range(len(network.group)):
        answer = batch.answers[np.uint64(question + index)]
        # In this order, a score of NaN too stays inside the table.
        clamped = min(_REACH, max(-_REACH, moves[index]))
        entry = np.uint32(2 * np.int32((clamped + _REACH) * _STEPS_PER_UNIT) + answer)
        # Past the step's end, the third weight is zero.
        weight = batch.weights[answer if question + index < last else np.uint8(2)]
        moves[index] = network.rate * weight * _ERRORS[entry]
        loss, total = loss + weight * _LOSSES[entry], total + weight
    return loss, total


@step
def correct(
    network: Network,
    batch: TrainingBatch,
    group: Group,
    hidden: Row,
    slot: int,
    into: Row,
    kept: float,
) -> None:
    """Move one slot of each output. `into` is multiplied by `kept`, and gains that slot's step."""
    (question, last, _), width = group, width_of(network)
    outputs = outputs_of(network, batch, question, last, slot)
    # The half of a later group that `score` left unfetched.
    ahead = question + (network.ahead + 1) * len(outputs) - len(network.fetched)
    span = width, rows_of(network.outputs, batch.outputs, ahead, network.fetched, slot * width)
    move(network, batch, group, outputs, hidden, (into, np.float32(kept), into), span)


@step
def outputs_of(
    network: Network, batch: TrainingBatch, question: int, last: int, slot: int
) -> tuple:
    column = slot * width_of(network)
    outputs = rows_of(network.outputs, batch.outputs, question, network.group, column)
    return cut_short(outputs, last - question, row_of(network.zeros, 0))


@step
def move(
    network: Network,
    batch: TrainingBatch,
    group: Group,
    outputs: tuple,
    hidden: Row,
    sums: tuple,
    span: tuple,
) -> None:
    """Take the step that `judge` settled. `sums` and `span` are those of `exchange`."""
    question, _, moves = group
    if not network.learning:
        exchange(outputs, moves, sums, (), span)
    elif network.decay:
        # Where weights differ, only a step's first question is about a target.
        own, others = batch.weights[batch.answers[np.uint64(question)]], batch.weights[0]
        keeps = np.float32(1 - decayed(network, own)), np.float32(1 - decayed(network, others))
        exchange(outputs, moves, sums, (hidden, keeps[0], keeps[1]), span)
    else:
        exchange(outputs, moves, sums, (hidden,), span)
