"""The whole practical from raw text and an empty cache, beside the earlier version.

Usage: python benchmarks/practical.py CORPUS IMDB [--reviews 10000 100000]

TWOTHUMBS_RELEASE names the earlier version's Python. Each side first runs on a few reviews, so that
neither is timed while it compiles.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from backgrounds import write_background
from measuring import measure, release_python

import twothumbs as tt


def practical(python, corpus, background, folder):
    """The cost, and doc2vec's accuracy."""
    command = ["-m", "twothumbs", "run", "practical", "--no-analysis", "--corpus", corpus]
    command += ["--background", background, "--cache", folder / "cache", "--out", folder]
    cost = measure(*command, python=python)
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    return cost, results["systems"]["doc2vec"]["accuracy"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("imdb")
    parser.add_argument("--reviews", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a new folder to leave the caches and results in")
    options = parser.parse_args()

    pythons = {"twothumbs": sys.executable, "release": release_python()}
    imdb = tt.read_corpus(options.imdb)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "runs")
        folder.mkdir()
        for name, python in pythons.items():
            practical(python, "sample", write_background(imdb, 500, folder), folder / name)
        for reviews in options.reviews:
            background, costs = write_background(imdb, reviews, folder), []
            for name, python in pythons.items():
                out = folder / f"{name}-{reviews}"
                cost, accuracy = practical(python, options.corpus, background, out)
                costs.append(cost)
                print(f"{reviews:,} reviews, {name}: {cost}; doc2vec {accuracy:.1%}", flush=True)
            ours, theirs = costs
            print(f"  {ours.seconds / theirs.seconds:.2f} of the release's time", end=", and ")
            print(f"{ours.processor_seconds / theirs.processor_seconds:.2f} of its processor time")


if __name__ == "__main__":
    main()
