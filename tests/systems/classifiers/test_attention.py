"""The attention network and its training, against PyTorch and against finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.cores import limited_to
from twothumbs.corpus.tokens.table import offsets_of
from twothumbs.systems.classifiers.attention.kind import Attention
from twothumbs.systems.classifiers.attention.network import Wiring, forward, shapes_of
from twothumbs.systems.classifiers.attention.training import AdamW, errors_of

# A label, an aspect's mention, and its polarity, which follows that and shares the label's scores.
WIRING = Wiring(values=[[0, 1], [2, 3], [0, 1, 4]], leaders=[0, 1, 1])
LABELS = np.array([[0, 1, 2], [1, 0, -1], [-1, 1, 0]])
INPUTS, WIDTH = 5, 4


def sequences(values, lengths):
    return Sequences(values, offsets_of(lengths)[:-1], np.array(lengths))


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    shapes = shapes_of(WIRING, INPUTS, WIDTH) | {"mean": (INPUTS,), "scale": (INPUTS,)}
    weights = {name: rng.normal(0, 0.7, shape) for name, shape in shapes.items()}
    return weights, *sequences(rng.normal(size=(13, INPUTS)), [9, 1, 3]).padded()


def test_the_logits_are_those_of_pytorch_s_layers(case):
    torch = pytest.importorskip("torch")
    weights, vectors, real = case
    w, layers = {name: torch.tensor(each) for name, each in weights.items()}, torch.nn.functional

    def alone(text):
        inputs = (torch.tensor(text) - w["mean"]) * w["scale"]
        hidden = layers.gelu(layers.linear(inputs, w["hidden.weight"], w["hidden.bias"]))
        around = layers.conv1d(hidden.T, w["context.weight"], w["context.bias"], 1, 3, 1, WIDTH)
        looks, scores = (
            layers.linear(hidden + around.T, w[f"{name}.weight"], w[f"{name}.bias"])
            for name in ("attention", "scores")
        )
        looks[:, 2] += looks[:, 1]
        means = [looks[:, at].softmax(0) @ scores[:, own] for at, own in enumerate(WIRING.values)]
        return torch.cat(means) + w["bias"]

    expected = [alone(text[kept]).numpy() for text, kept in zip(vectors, real, strict=True)]
    np.testing.assert_allclose(forward(weights, WIRING, vectors, real)[0], expected, atol=3e-3)


def test_each_gradient_is_the_slope_of_the_cross_entropy(case):
    weights, vectors, real = case
    rng = np.random.default_rng(1)
    kept = rng.integers(0, 3, (3, 1, INPUTS)), rng.integers(0, 3, (*real.shape, WIDTH))

    def loss(name, change):
        logits, _ = forward(weights | {name: weights[name] + change}, WIRING, vectors, real, kept)
        return -sum(
            log_softmax(its, axis=1)[own >= 0, own[own >= 0]].sum()
            for its, own in zip(WIRING.by_question(logits), LABELS.T, strict=True)
        )

    logits, gradients = forward(weights, WIRING, vectors, real, kept)
    found = gradients(errors_of(logits, WIRING, LABELS))
    assert found.keys() == shapes_of(WIRING, INPUTS, WIDTH).keys()
    for name, gradient in found.items():
        change = rng.normal(0, 1e-6, weights[name].shape)
        slope = (loss(name, change) - loss(name, -change)) / 2
        assert gradient.shape == change.shape
        assert (gradient * change).sum() == pytest.approx(slope, rel=1e-4, abs=1e-12)


def test_the_optimiser_steps_as_pytorch_s_does():
    torch = pytest.importorskip("torch")
    start, *gradients = np.random.default_rng(0).normal(size=(6, 7))
    ours, theirs = {"w": start.copy()}, torch.tensor(start, requires_grad=True)
    optimiser, peer = AdamW(ours, decay=0.3), torch.optim.AdamW([theirs], 0.1, weight_decay=0.3)
    for gradient in gradients:
        optimiser.step({"w": gradient}, 0.1)
        theirs.grad = torch.tensor(gradient)
        peer.step()
    np.testing.assert_allclose(ours["w"], theirs.detach(), rtol=1e-9)


@pytest.fixture(scope="module")
def marked():
    """Texts whose label is told by one marked vector, and hidden in the sum of them all."""
    rng = np.random.default_rng(0)
    lengths, labels = rng.integers(4, 9, 400), rng.integers(2, size=400)
    texts = sequences(rng.normal(0, 0.2, (lengths.sum(), 2)), lengths)
    texts.values[:, 0] += rng.choice([-1, 1], lengths.sum())
    texts.values[texts.starts + rng.integers(lengths)] = np.c_[2 * labels - 1, np.full(400, 2)]
    settings = Attention(width=16, networks=2, dropout=0, epochs=40)
    return texts, labels, settings.fit(texts[np.arange(300)], labels[:300], seed=0)


def test_it_learns_which_vector_to_read(marked):
    texts, labels, fitted = marked
    sums = np.add.reduceat(texts.values[:, 0], texts.starts)
    assert np.mean((sums > 0) == labels) < 0.75
    assert np.mean((fitted.decide(texts[np.arange(300, 400)])[:, 0] > 0) == labels[300:]) > 0.95


def test_a_text_s_decision_owes_nothing_to_the_others(marked):
    texts, _, fitted = marked
    assert fitted.decide(texts[np.array([7])]) == fitted.decide(texts)[7]
    assert fitted.decide(texts[np.arange(0)]).shape == (0, 1)


def test_the_networks_are_the_same_on_any_number_of_cores(marked):
    def on(cores):
        with limited_to(cores):
            return Attention(width=4, epochs=1).fit(*marked[:2], seed=0).decide(marked[0])

    assert np.array_equal(on(1), on(3))


def test_weights_that_do_not_fit_are_refused(marked):
    fitted = marked[2]
    fitted.check_sizes(2, 1)
    first = fitted.networks[0]
    damaged = [replace(fitted, networks=[first | {name: first[name][1:]}]) for name in first]
    damaged += [replace(fitted, networks=[]), replace(fitted, wiring=Wiring([[0, 1]], [1]))]
    for each in damaged:
        with pytest.raises(ValueError, match="network"):
            each.check_sizes(2, 1)
    with pytest.raises(ValueError, match="network"):
        fitted.check_sizes(3, 1)
