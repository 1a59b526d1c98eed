"""The exact chance that whole numbers with random signs add up to something large."""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

# Less likely sums are dropped, so that the work grows with the spread and not with the range.
_NEGLIGIBLE = 1e-40


def flip_p(totals: ArrayLike) -> float:
    """Return the two-sided p-value of the sum of `totals`, if each could as well be its negative.

    With each group's wins less its losses, this is McNemar's test on whole groups.

    >>> round(flip_p([3, 1, 2, 0, 1, 1]), 6)
    0.0625
    """
    totals = np.rint(np.asarray(totals, dtype=np.float64)).astype(np.int64)
    sizes, counts = np.unique(np.abs(totals[totals != 0]), return_counts=True)
    # The chances of each sum of the sizes that come up positive, from `first` on.
    first, chances = 0, np.ones(1)
    for size, count in zip(sizes.tolist(), counts.tolist(), strict=True):
        fewest, heads = _trimmed(_fair_coin(count))
        spread = np.zeros(len(chances) + size * (len(heads) - 1))
        for offset in range(min(size, len(chances))):
            spread[offset::size] = np.convolve(chances[offset::size], heads)
        skipped, chances = _trimmed(spread)
        first += fewest * size + skipped
    sums = 2 * (first + np.arange(len(chances))) - sizes @ counts
    return float(chances[np.abs(sums) >= abs(totals.sum())].sum() / chances.sum())


def _fair_coin(tosses: int) -> NDArray[np.float64]:
    factorials = scipy.special.gammaln(np.arange(1, tosses + 2))
    return np.exp(factorials[-1] - factorials - factorials[::-1] - tosses * np.log(2))


def _trimmed(chances: NDArray[np.float64]) -> tuple[int, NDArray[np.float64]]:
    kept = np.flatnonzero(chances > _NEGLIGIBLE)
    return int(kept[0]), chances[kept[0] : kept[-1] + 1]
