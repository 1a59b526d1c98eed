import numpy as np
import pytest
from scipy.sparse import csr_array

from twothumbs.core.tasks.cores import limited_to
from twothumbs.systems.features.ngrams import weighting


@pytest.mark.parametrize("columns", [None, np.arange(0, 30, 3)])
@pytest.mark.parametrize("rows", [0, 1, 200])
def test_rows_are_weighed_in_blocks_as_scipy_weighs_them_whole(columns, rows, monkeypatch):
    monkeypatch.setattr(weighting, "_ENTRIES_AT_ONCE", 40)
    rng = np.random.default_rng(0)
    counts = csr_array(rng.poisson(rng.choice([0, 0.5, 2], (100, 1)), (100, 30)))
    idf = rng.random(30 if columns is None else len(columns))
    learned, chosen = weighting.Weighting(columns, False, idf), rng.integers(100, size=rows)
    with limited_to(3):
        found = learned.apply_to_rows(counts, chosen)
    np.testing.assert_allclose(found.toarray(), learned.apply(counts[chosen]).toarray())
