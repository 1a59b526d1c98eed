"""Each kernel's step against the gradient of its loss, stated in NumPy."""

import numpy as np
import pytest
from scipy.special import expit

from twothumbs.systems.features.doc2vec.model import Weights, zero_rows
from twothumbs.systems.features.doc2vec.native.batches import SLACK, TrainingBatch
from twothumbs.systems.features.doc2vec.native.kernels import learn
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings

WORDS, DIMENSIONS, WINDOW, RATE = 8, 40, 2, 0.1
SHARING = 2.5
OUTPUTS, ANSWERS = np.array([0, 7, 2]), np.array([1, 0, 0])
WEIGHTS = np.where(ANSWERS, 1, SHARING)
CONTEXT = [3, 5, 6]


def lesson(architecture):
    """One position, whose window overhangs the passage's start."""
    context = [WORDS] * (architecture == "dm-concat") + CONTEXT
    return TrainingBatch(
        owners=np.array([1]),
        bounds=np.array([0, 1]),
        edges=np.array([0, 3]),
        outputs=np.pad(OUTPUTS, (0, SLACK)).astype(np.int32),
        answers=np.pad(ANSWERS, (0, SLACK)).astype(np.uint8),
        weights=np.array([SHARING, 1, 0], np.float32),
        windows=np.array([0, len(context)]),
        context=np.pad(context, (0, SLACK)).astype(np.int32),
    )


def descend(hidden, outputs, decay):
    """Move the outputs in place. Give the hidden layer's step, and the loss."""
    scores = outputs[OUTPUTS] @ hidden
    moves = RATE * WEIGHTS * (ANSWERS - expit(scores))
    shrinks = RATE * decay * WEIGHTS
    change = moves @ outputs[OUTPUTS] - shrinks.sum() * hidden
    outputs[OUTPUTS] += np.outer(moves, hidden) - shrinks[:, None] * outputs[OUTPUTS]
    return change, -np.log(expit(np.where(ANSWERS, scores, -scores))) @ WEIGHTS


def numpy_step(architecture, decay, document, inputs, outputs):
    if architecture == "dm-concat":
        slots = [WORDS, *CONTEXT]
        hidden = np.concatenate([document, *inputs[slots]])
        change, loss = descend(hidden, outputs.reshape(WORDS, -1), decay)
        change, *others = change.reshape(len(slots) + 1, -1)
        inputs[slots] += others
    elif architecture.startswith("dm"):
        count, averaged = 1 + len(CONTEXT), architecture == "dm-mean"
        hidden = document + inputs[CONTEXT].sum(axis=0)
        change, loss = descend(hidden / count if averaged else hidden, outputs, decay)
        change = change if averaged else change / count
        inputs[CONTEXT] += change
    else:
        for word in CONTEXT if architecture == "dbow-words" else []:
            inputs[word] += descend(inputs[word], outputs, decay)[0]
        change, loss = descend(document, outputs, decay)
    document += change
    return loss


def random_matrices(settings):
    rng = np.random.default_rng(0)
    matrices = [zero_rows(rows, DIMENSIONS) for rows in (2, WORDS + 1, WORDS * settings.slots)]
    for matrix in matrices:
        matrix[:, :DIMENSIONS] = rng.normal(0, 0.3, (len(matrix), DIMENSIONS))
    return matrices


@pytest.mark.parametrize("learning", [True, False])
@pytest.mark.parametrize("decay", [0, 0.1])
def test_a_step_follows_the_gradient(architecture, learning, decay):
    settings = Doc2VecSettings(
        architecture=architecture, dimensions=DIMENSIONS, window=WINDOW, weight_decay=decay
    )
    before, expected, found = (random_matrices(settings) for _ in range(3))
    stated = "dbow" if architecture == "dbow-words" and not learning else architecture
    expected_loss = numpy_step(stated, decay, expected[0][1], *expected[1:])
    if not learning:
        expected[1:] = before[1:]

    weights = Weights(*found[1:], None)
    loss = learn(settings, weights, found[0], lesson(architecture), RATE, learning=learning)

    assert loss == pytest.approx(expected_loss, abs=0.025)
    for old, wanted, new in zip(before, expected, found, strict=True):
        # The logistic function's table is good to 0.002, against errors of about 0.5.
        assert np.linalg.norm(new - wanted) <= 0.01 * np.linalg.norm(wanted - old)
        assert not new[:, DIMENSIONS:].any()


def test_a_stride_scores_its_inputs_first_and_moves_an_output_as_often_as_it_comes():
    settings = Doc2VecSettings(architecture="dbow-words", dimensions=DIMENSIONS, window=WINDOW)
    before, expected, found = (random_matrices(settings) for _ in range(3))
    asked = [0, 7, 7]
    batch = lesson("dbow-words")._replace(outputs=np.pad(asked, (0, SLACK)).astype(np.int32))
    inputs, held = [*(expected[1][word] for word in CONTEXT), expected[0][1]], before[2][asked]
    for vector, moves in zip(
        inputs, RATE * WEIGHTS * (ANSWERS - expit(inputs @ held.T)), strict=True
    ):
        vector[:], held = vector + moves @ held, held + np.outer(moves, vector)
    np.add.at(expected[2], asked, held - before[2][asked])

    learn(settings, Weights(*found[1:], None), found[0], batch, RATE, learning=True, stride=12)

    for old, wanted, new in zip(before, expected, found, strict=True):
        assert np.linalg.norm(new - wanted) <= 0.01 * np.linalg.norm(wanted - old)
