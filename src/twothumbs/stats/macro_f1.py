"""Macro-F1, and the paired permutation test on it.

Macro-F1 is no mean over items, so each resample needs its own counts for each class. Items with
the same label and the same two predictions are interchangeable: only how many are swapped matters.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twothumbs.errors import InputError
from twothumbs.stats.permutation import (
    PermutationTest,
    can_enumerate,
    check_resampling,
    resampled_p,
)

_BATCH = 10_000
_ROUNDING = 1e-13


def macro_f1(hits: NDArray, guesses: NDArray, support: NDArray) -> NDArray[np.float64]:
    """Average F1 over the classes (the first axis) that occur or are predicted.

    >>> float(macro_f1(hits=np.array([1, 0]), guesses=np.array([3, 0]), support=np.array([1, 2])))
    0.25
    """
    mentions = guesses + support
    return (2 * hits / np.maximum(mentions, 1)).sum(axis=0) / (mentions > 0).sum(axis=0)


def macro_f1_test(
    labels: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    resamples: int = 5000,
    seed: int = 0,
    *,
    no_answer: object = None,
) -> PermutationTest:
    """Test whether two systems' macro-F1 differs, from the true and the predicted classes.

    A prediction equal to `no_answer` is wrong, and is no class.

    >>> macro_f1_test(list("xxxyyy"), a=list("xxxyyy"), b=list("yyyxxx"))
    PermutationTest(difference=1.0, p_value=0.03125, exact=True)
    """
    check_resampling(resamples, seed)
    items = _Items(labels, a, b, no_answer)
    observed = float(items.gaps(swaps=(), size=1)[0])
    exact = can_enumerate(len(items.disputes), resamples)
    tried = 2 ** len(items.disputes) if exact else resamples
    kinds, counts = np.unique(items.disputes, return_counts=True)
    random = np.random.default_rng(seed)
    extreme = 0
    for start in range(0, tried, _BATCH):
        batch = np.arange(start, min(start + _BATCH, tried))
        if exact:
            swaps = ((kind, batch >> bit & 1) for bit, kind in enumerate(items.disputes))
        else:
            draws = (random.binomial(count, 0.5, len(batch)) for count in counts)
            swaps = ((kind, drawn) for kind, drawn in zip(kinds, draws, strict=True))
        gaps = items.gaps(swaps, len(batch))
        extreme += int(np.count_nonzero(np.abs(gaps) >= abs(observed) - _ROUNDING))
    return PermutationTest(observed, resampled_p(extreme, tried, exact), exact)


class _Items:
    """Two systems' counts for each class, and the items on which they disagree.

    An item's kind is one number that stands for its label and the two predictions.
    """

    def __init__(self, labels: ArrayLike, a: ArrayLike, b: ArrayLike, no_answer: object) -> None:
        columns = [np.asarray(column) for column in (labels, a, b)]
        if any(column.ndim != 1 or not 0 < len(column) == len(columns[0]) for column in columns):
            raise InputError("labels, a and b must each give one class for each of the same items.")
        classes, codes = np.unique(np.concatenate(columns), return_inverse=True)
        truth, first, second = codes.reshape(3, -1)

        def tally(codes: NDArray) -> NDArray:
            return np.bincount(codes, minlength=len(classes))[:, np.newaxis]

        self.real = np.array([name != no_answer for name in classes.tolist()])
        self.support = tally(truth)
        self.guesses = tally(first), tally(second)
        self.hits = tally(truth[first == truth]), tally(truth[second == truth])
        self.shape = (len(classes),) * 3
        self.disputes = np.ravel_multi_index((truth, first, second), self.shape)[first != second]

    def gaps(self, swaps: Iterable[tuple[int, NDArray]], size: int) -> NDArray[np.float64]:
        """Return a's macro-F1 less b's in `size` resamples, given how many of each kind swap."""
        hits, guesses = np.zeros((2, len(self.support), size))
        for kind, swapped in swaps:
            label, given_up, taken = np.unravel_index(kind, self.shape)
            guesses[given_up] -= swapped
            guesses[taken] += swapped
            hits[label] += swapped * (int(taken == label) - int(given_up == label))
        real, support = self.real, self.support[self.real]
        a = macro_f1((self.hits[0] + hits)[real], (self.guesses[0] + guesses)[real], support)
        b = macro_f1((self.hits[1] - hits)[real], (self.guesses[1] - guesses)[real], support)
        return a - b
