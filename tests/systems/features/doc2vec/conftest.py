import numpy as np
import pytest

from twothumbs.corpus.tokens.table import TokenTable
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings


def topical_table(documents, length, words, seed=0):
    """Zipfian text in which even and odd documents favour even and odd words."""
    rng = np.random.default_rng(seed)
    chances = 1 / (np.arange(words // 2) + 5)
    pairs = rng.choice(words // 2, (documents, length), p=chances / chances.sum())
    parity = (np.arange(documents)[:, None] + (rng.random(pairs.shape) < 0.15)) % 2
    ids = (2 * pairs + parity).astype(np.int32).ravel()
    return TokenTable([f"w{i:05}" for i in range(words)], ids, np.arange(documents + 1) * length)


@pytest.fixture(autouse=True)
def share_as_on_a_large_text(monkeypatch):
    """Every other folder's tests of doc2vec have small texts, and so no sharing."""
    monkeypatch.setattr("twothumbs.systems.features.doc2vec.settings.LEAST_TEXT_TO_SHARE", 1)


@pytest.fixture(scope="session")
def make_table():
    return topical_table


@pytest.fixture(scope="session")
def table():
    return topical_table(200, 60, 200)


@pytest.fixture(scope="session", params=["dbow", "dbow-words", "dm-mean", "dm-sum", "dm-concat"])
def architecture(request):
    return request.param


@pytest.fixture(scope="session", params=["negative", "hierarchical"])
def settings(request, architecture):
    """Every kind of model."""
    return Doc2VecSettings(
        architecture=architecture,
        objective=request.param,
        dimensions=40,
        window=2,
        epochs=15,
        subsample=0.01,
        learning_rate=0.05,
    )
