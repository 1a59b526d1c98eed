import numpy as np
import pytest

from twothumbs.features.ngrams.estimator import NgramVectorizer
from twothumbs.features.ngrams.representation import NgramReader
from twothumbs.text.batch import TextBatch
from twothumbs.vectors import unit_length


@pytest.mark.parametrize("weight", ["frequency", "presence", "tfidf"])
@pytest.mark.parametrize(("normalize", "columns"), [(True, 1), (False, 3)])
def test_scores_by_blocks_are_scipy_s_product(sample, monkeypatch, weight, normalize, columns):
    monkeypatch.setattr("twothumbs.text.table._BLOCK_TOKENS", 500)
    fitted = NgramVectorizer((1, 2), weight=weight, negation=True).fit(sample.texts[:100])
    reader = NgramReader(fitted.vocabulary_, fitted.weighting_)
    batch = TextBatch(["", *sample.texts[50:], "Xyzzy", ""])
    vectors = unit_length(reader.vectors(batch)) if normalize else reader.vectors(batch)
    weights = np.random.default_rng(0).normal(size=(vectors.shape[1], columns))
    np.testing.assert_allclose(reader.times(batch, weights, normalize), vectors @ weights, 0, 1e-12)
