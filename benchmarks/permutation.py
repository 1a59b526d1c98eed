"""Time the permutation test beside SciPy's, and measure its memory on a million pairs.

Run: python benchmarks/permutation.py
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy import stats

from twothumbs.stats.permutation import permutation_test

PAIRS = 25_000
RESAMPLES = 5000


def outcomes(pairs):
    return (np.random.default_rng(0).random((2, pairs)) < 0.88).astype(float)


def real_scores(pairs):
    return np.random.default_rng(0).random((2, pairs))


def ours(a, b):
    return permutation_test(a, b, RESAMPLES).p_value


def scipys(a, b):
    # Flipping the signs of the differences is SciPy's quickest form of the test.
    options = {"n_resamples": RESAMPLES, "batch": 100, "vectorized": True, "rng": 0}
    return stats.permutation_test((a - b,), np.mean, permutation_type="samples", **options).pvalue


def timed(test, a, b):
    start = time.process_time()
    p_value = test(a, b)
    return time.process_time() - start, p_value


def peak_megabytes(scores):
    """Return the most memory that this whole process has held, after testing a million pairs."""
    ours(*scores(1_000_000))
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main():
    kinds = {"right/wrong": outcomes, "real scores": real_scores}
    # Memory comes first, because a child process starts from its parent's peak.
    for name, scores in kinds.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            peak = fresh.submit(peak_megabytes, scores).result()
        print(f"{name}, a million pairs: {peak:.0f} MB at the peak")
    for name, scores in kinds.items():
        a, b = scores(PAIRS)
        (seconds, p), (their_seconds, their_p) = timed(ours, a, b), timed(scipys, a, b)
        print(
            f"{name}, {PAIRS:,} pairs: {their_seconds / seconds:,.0f} times as fast as SciPy "
            f"({seconds:.4f} s against {their_seconds:.1f} s of CPU; p {p:.3f} and {their_p:.3f})"
        )


if __name__ == "__main__":
    main()
