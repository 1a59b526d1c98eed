import numpy as np
import pytest
from scipy.sparse import csr_array

from twothumbs.vectors import dot_products


@pytest.mark.parametrize("scale", [1, 4097, 0.1], ids=["counts", "past float32", "fractions"])
def test_sparse_dot_products_are_the_dense_ones(scale):
    rng = np.random.default_rng(0)
    a, b = (scale * rng.poisson(2 / np.arange(1, 301), (rows, 300)) * 1.0 for rows in (40, 90))
    a[3] = 0
    exactness = 1e-14 if scale < 1 else 0
    np.testing.assert_allclose(dot_products(csr_array(a), csr_array(b)), a @ b.T, rtol=exactness)
    np.testing.assert_allclose(dot_products(*[csr_array(b)] * 2), b @ b.T, rtol=exactness)


def test_vectors_of_different_widths_are_refused():
    with pytest.raises(ValueError, match="no dot product"):
        dot_products(csr_array(np.eye(3)), csr_array(np.eye(2)))
