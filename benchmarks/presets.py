"""A preset as a whole command, from an empty cache: its scores, its time and its memory.

Usage: python benchmarks/presets.py PRESET CORPUS [--background IMDB] [--seeds 0 1 2] [--release]

With --release, the earlier version that TWOTHUMBS_RELEASE names runs its own preset after each run.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path
from subprocess import DEVNULL

from measuring import measure, release_python

import twothumbs as tt
from twothumbs.judging.metrics import METRICS


def run(python, preset, seed, arguments, folder):
    """The cost, and each system's score on the verdict's metric."""
    folder.mkdir(parents=True)
    study, out = folder / "study.toml", folder / "results"
    measure("-m", "twothumbs", "init", preset, "--out", study, python=python)
    unseeded = re.sub(r"(?m)^seed = .*", "", study.read_text("utf-8"))
    study.write_text(f"seed = {seed}\n{unseeded}", "utf-8")
    command = [
        "-m",
        "twothumbs",
        "run",
        study,
        *arguments,
        "--cache",
        folder / "cache",
        "--out",
        out,
    ]
    cost, results = measure(*command, python=python, stderr=DEVNULL), tt.load_results(out)
    metric = METRICS[results.verdict.metric]
    return cost, {name: 100 * each.score(metric) for name, each in results.systems.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset")
    parser.add_argument("corpus")
    parser.add_argument("--background")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--release", action="store_true")
    parser.add_argument("--no-analysis", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder to leave the caches and results in")
    options = parser.parse_args()

    pythons = {"twothumbs": sys.executable} | (
        {"release": release_python()} if options.release else {}
    )
    arguments = ["--corpus", options.corpus, *["--no-analysis"] * options.no_analysis]
    arguments += ["--background", options.background] if options.background else []
    costs, scores = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for seed, (name, python) in product(options.seeds, pythons.items()):
            folder = (options.keep or Path(scratch)) / f"{name}-{seed}"
            cost, found = run(python, options.preset, seed, arguments, folder)
            costs[name].append(cost.processor_seconds)
            scores[name].append(found)
            listed = ", ".join(f"{system} {score:.2f}" for system, score in found.items())
            print(f"{name}, seed {seed}: {cost}; {listed}", flush=True)
    for name, runs in scores.items():
        means = (
            f"{system} {statistics.fmean(run[system] for run in runs):.2f}" for system in runs[0]
        )
        print(f"{name}, mean: {', '.join(means)}")
    if options.release:
        ours, theirs = map(statistics.median, costs.values())
        print(f"{ours / theirs:.2f} of the release's processor time")


if __name__ == "__main__":
    main()
