"""A gate passes only what is shown to be within its margin."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import twothumbs as tt


def sheets(size, lost, won=0, **columns):
    rows = pd.DataFrame({"id": range(size), "label": np.resize(["1", "2"], size), **columns})
    wrong, at = rows.label.map({"1": "2", "2": "1"}), rows.index
    return {
        "old": rows.assign(predicted=rows.label.mask(at >= size - won, wrong)),
        "new": rows.assign(predicted=rows.label.mask(at < lost, wrong)),
    }


def gate(systems, margin=1, **options):
    return tt.compare(systems, gate=True, margin=margin, resamples=20, **options).gate


@pytest.mark.parametrize("size", [280, 440, 600, 1020, 2000])
def test_a_system_that_only_loses_and_by_the_margin_seldom_passes(size):
    """The chance is exact. The interval alone would pass 6% to 7% at these sizes."""
    first_to_fail = next(lost for lost in range(size) if not gate(sheets(size, lost)).passed)
    assert binom.cdf(first_to_fail - 1, size, 0.01) <= 0.05


def test_it_says_why_it_fails_and_how_many_would_do():
    outcomes = [gate(sheets(1000, *each)) for each in [(5, 5), (30, 30), (45, 30), (60, 10)]]
    assert [each.outcome for each in outcomes] == ["within", "too-few", "seems-worse", "worse"]
    needed = outcomes[1].needed
    assert 3000 < needed < 6000 and gate(sheets(needed, *[needed * 3 // 100] * 2)).passed


def test_it_respects_groups_and_the_metric():
    assert not gate(sheets(1000, 5, 5, resampling_group=np.arange(1000) // 50)).passed
    assert gate(sheets(1000, 20), 0.05, metric="mae").gain == pytest.approx(-0.02)
    assert [gate(sheets(1000, 20), m, metric="mae").passed for m in (0.05, 0.02)] == [True, False]
    with pytest.raises(tt.InputError, match="how much worse in MAE"):
        gate(sheets(1000, 20), None, metric="mae")


def test_the_command_takes_the_old_system_first(twothumbs, tmp_path):
    for name, rows in sheets(1000, 60).items():
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    worse = twothumbs("compare", "old.csv", "new.csv", "--gate", "--margin", 1, cwd=tmp_path)
    assert worse.returncode == 3 and "is worse than “old”, by more than 1 point" in worse.stdout
    better = twothumbs("compare", "new.csv", "old.csv", "--gate", "--json", cwd=tmp_path)
    assert better.returncode == 0 and json.loads(better.stdout)["gate"]["passed"]
