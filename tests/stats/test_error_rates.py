"""A quick form of benchmarks/error_rates.py. Its few runs allow only for coarse bounds."""

import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom

simulation = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "error_rates.py"))
)
EXPERIMENTS = [
    simulation.classifiers,
    simulation.ratings,
    simulation.aspects,
    simulation.real_scores,
    simulation.neighbours,
]
RUNS = 50
# A figure that truly errs 5% of the time goes past this once in 2,000 simulations.
MOST_ERRORS = 100 * binom.isf(0.0005, RUNS, 0.05) / RUNS


def errors(world):
    """In per cent: each test's false positives, and each interval's misses. Also the powers."""
    found = simulation.simulate(EXPERIMENTS, world, RUNS)
    wrong = {key: rate if key[0] == "test" else 100 - rate for key, (rate, _) in found.items()}
    return wrong, {name: power for (kind, name), (_, power) in found.items() if kind == "test"}


@pytest.mark.parametrize("name", ["independent", "grouped", "copied", "unbalanced"])
def test_no_test_or_interval_errs_too_often(name):
    world = simulation.WORLDS[name]
    wrong, power = errors(replace(world, groups=world.groups // 2))
    assert max(wrong.values()) <= MOST_ERRORS, wrong
    assert np.mean(list(wrong.values())) <= 7
    assert np.nanmean(list(power.values())) > 15


def test_the_simulation_exposes_tests_that_ignore_the_groups():
    wrong, _ = errors(replace(simulation.WORLDS["grouped, not told"], groups=25))
    assert min(wrong["test", "permutation"], wrong["interval", "macro-F1"]) > MOST_ERRORS
