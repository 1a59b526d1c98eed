"""A stored model that rests on pretrained ones opens anywhere, and labels as it did."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import twothumbs as tt

FIXTURES = Path(__file__).parents[1] / "fixtures"
NEEDED = ["intfloat/e5-small-v2", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"]

pytestmark = pytest.mark.parametrize(
    "folder", sorted(FIXTURES.glob("pretrained-*")), ids=lambda path: path.name
)


def test_it_opens_without_the_hub(folder):
    assert tt.load_model(folder / "model.tt").classes == ["neg", "pos"]


def test_it_predicts_as_it_did(folder, from_hub):
    for name in NEEDED:
        from_hub(name)
    model, then = tt.load_model(folder / "model.tt"), pd.read_csv(folder / "model-predictions.csv")
    now = model.classify(tt.read_corpus(FIXTURES / "study-1" / "reviews.csv").texts)
    np.testing.assert_allclose(now.scores, then.score, atol=1e-2)
    assert now.predicted == then.predicted.tolist()
