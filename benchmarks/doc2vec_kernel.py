"""What share of one core's arithmetic and memory bandwidth the DBOW kernel reaches.

Usage: python benchmarks/doc2vec_kernel.py

The kernel meets rows at random, in tables from the size of the nearest cache to far beyond the
last. For each row it does three multiplications and three additions for every dimension. The
peaks are those of BLAS's matrix product, and of one pass through a large array.
"""

from functools import partial

import numpy as np
from measuring import processor_seconds
from threadpoolctl import threadpool_limits

from twothumbs.systems.features.doc2vec.model import Weights, padded_width, zero_rows
from twothumbs.systems.features.doc2vec.native.batches import Planner, Sample
from twothumbs.systems.features.doc2vec.native.kernels import learn
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings

DOCUMENTS, LENGTH = 1000, 100


def peaks():
    """Operations a second, and bytes a second when each is read and written back."""
    square, large = np.ones((1024, 1024), np.float32), np.ones(10**8, np.float32)
    arithmetic = 2 * 1024**3 / processor_seconds(lambda: square @ square, tries=7)
    return arithmetic, large.nbytes / processor_seconds(
        lambda: np.add(large, 1, out=large), tries=7
    )


def seconds_for_a_row(settings, megabytes):
    rng, width = np.random.default_rng(0), padded_width(settings.dimensions)
    rows = int(megabytes * 1e6 / 4 / width)
    outputs, documents = (zero_rows(n, settings.dimensions) for n in (rows, DOCUMENTS))
    outputs[:], documents[:] = 0.01, 0.01

    def draw(count):
        return rng.integers(rows, size=count, dtype=np.int32)

    bounds = np.arange(DOCUMENTS + 1) * LENGTH
    sample = Sample(np.arange(DOCUMENTS), bounds, draw(bounds[-1]), np.empty(0, np.uint8))
    batch = Planner(settings=settings, keep=np.empty(0), key=0).ask(sample.whole(), draw)
    weights = Weights(outputs[:0], outputs, None)
    job = partial(learn, settings, weights, documents, batch, 0.001, learning=True)
    return processor_seconds(job, tries=7) / batch.edges[-1]


def main():
    arithmetic, bandwidth = peaks()
    print(f"Peaks: {arithmetic / 1e9:.0f} GFLOP/s and {bandwidth / 1e9:.1f} GB/s\n")
    print("| Dimensions | Table (MB) | A row (ns) | Arithmetic | Bandwidth |\n" + "|--:" * 5 + "|")
    for dimensions in (100, 256):
        for megabytes in (0.02, 2, 400):
            seconds = seconds_for_a_row(Doc2VecSettings(dimensions=dimensions), megabytes)
            shares = 6 * dimensions / arithmetic, 4 * padded_width(dimensions) / bandwidth
            cells = [f"{share / seconds:.0%}" for share in shares]
            cells[1] = cells[1] if megabytes > 100 else ""  # A smaller table stays in the caches.
            print(f"| {dimensions} | {megabytes} | {seconds * 1e9:.0f} |", " | ".join(cells), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
