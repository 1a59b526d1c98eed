"""Test every pair of systems."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from twothumbs.errors import InputError
from twothumbs.evaluation.comparison.measurements import Measurements
from twothumbs.evaluation.comparison.pairing import pair_by_id
from twothumbs.evaluation.predictions import Predictions
from twothumbs.limits import MAX_RESAMPLES
from twothumbs.settings import Settings
from twothumbs.stats.holm import holm
from twothumbs.stats.intervals import Interval, difference_interval, mean_interval
from twothumbs.stats.macro_f1.counts import Answers
from twothumbs.stats.macro_f1.permutation import macro_f1_test
from twothumbs.stats.mcnemar import mcnemar_test
from twothumbs.stats.paired import is_right_or_wrong
from twothumbs.stats.permutation import permutation_test
from twothumbs.stats.power import detectable_difference, detectable_mean_difference
from twothumbs.stats.sign import sign_test


class SignificanceSettings(Settings):
    """The `[significance]` table: the test that decides, and its two-sided level."""

    test: Literal["permutation", "sign", "mcnemar"] = "permutation"
    level: float = Field(default=0.05, ge=1e-12, lt=1)
    resamples: int = Field(default=5000, ge=1, le=MAX_RESAMPLES)

    @property
    def too_few_resamples(self) -> bool:
        """Whether the test samples its p-value too coarsely ever to reach the level."""
        return self.test == "permutation" and 1 / (self.resamples + 1) > self.level


@dataclass(frozen=True, kw_only=True)
class Pair:
    """Two systems, compared. Differences are `a` less `b`; `plus` counts the items that `a` wins.

    `p` comes from the test that the settings name, and `a_leads` is the direction in which that
    test looks. `detectable` is the smallest true difference that it would find with 80% power, or
    None if it could find none. Real-valued scores have no McNemar test, no macro-F1 and, under the
    sign test, no `detectable`.
    """

    a: str
    b: str
    plus: int
    minus: int
    null: int
    difference: float
    interval: Interval
    sign_p: float
    permutation_p: float
    mcnemar_p: float | None
    macro_f1_difference: float | None = None
    macro_f1_p: float | None = None
    p: float
    holm_p: float
    a_leads: bool
    significant: bool
    significant_after_holm: bool
    tests_disagree: bool
    detectable: float | None


def compare_pairs(
    systems: Mapping[str, Predictions], settings: SignificanceSettings, seed: int
) -> list[Pair]:
    """Compare each system with each later one."""
    systems = pair_by_id(systems)
    classes = sorted({c for rows in systems.values() for c in {*rows.labels, *rows.predicted}})
    number = {label: i for i, label in enumerate(classes)}

    def numbered(column: list[str]) -> NDArray:
        return np.array([number[label] for label in column])

    labels = {name: numbered(rows.labels) for name, rows in systems.items()}
    predicted = {name: numbered(rows.predicted) for name, rows in systems.items()}

    def with_macro_f1(pair: Pair) -> Pair:
        a, b = predicted[pair.a], predicted[pair.b]
        first, second = Answers.of(labels[pair.a], a, b, no_answer=number.get(""))
        test = macro_f1_test(first, second, settings.resamples, seed)
        return replace(pair, macro_f1_difference=test.difference, macro_f1_p=test.p_value)

    outcomes = {name: rows.correct.astype(float) for name, rows in systems.items()}
    return [with_macro_f1(pair) for pair in _triangle(outcomes, settings, seed)]


def compare_measurements(
    systems: Mapping[str, Measurements], settings: SignificanceSettings, seed: int
) -> list[Pair]:
    """Compare each system's real-valued scores with each later one's."""
    scores = {name: np.array(rows.values) for name, rows in pair_by_id(systems).items()}
    return _triangle(scores, settings, seed)


def _triangle(scores: dict[str, NDArray], settings: SignificanceSettings, seed: int) -> list[Pair]:
    binary = all(map(is_right_or_wrong, scores.values()))
    if settings.test == "mcnemar" and not binary:
        raise InputError(
            "McNemar's test needs right/wrong outcomes, but these are real-valued scores. "
            "Choose the permutation test or the sign test."
        )
    pairs = [_pair(a, b, scores, binary, settings, seed) for a, b in combinations(scores, 2)]
    adjusted = holm([pair.holm_p for pair in pairs])
    return [
        replace(pair, holm_p=p, significant_after_holm=pair.significant and p <= settings.level)
        for pair, p in zip(pairs, adjusted, strict=True)
    ]


def _pair(
    a: str,
    b: str,
    scores: dict[str, NDArray],
    binary: bool,
    settings: SignificanceSettings,
    seed: int,
) -> Pair:
    """Compare two systems as if they were the only two."""
    first, second, level = scores[a], scores[b], settings.level
    by_sign = settings.test == "sign"
    sign = sign_test(first, second)
    permutation = permutation_test(first, second, settings.resamples, seed)
    if binary:
        # A sampled p is at least 1 / (R + 1), which would never survive Holm's adjustment over
        # hundreds of pairs. McNemar's p is the value that it estimates.
        finest_p = mcnemar_test(first, second).p_value
        interval = difference_interval(sign.plus, sign.minus, sign.null, level)
        disagreements = sign.plus + sign.minus
        detectable = detectable_difference(disagreements, len(first), level, share_ties=by_sign)
    else:
        finest_p = permutation.p_value
        interval = mean_interval(first - second, level)
        detectable = None if by_sign else detectable_mean_difference(first - second, level)
    if settings.too_few_resamples:
        detectable = None
    p_values = {"sign": sign.p_value, "permutation": permutation.p_value, "mcnemar": finest_p}
    p = p_values[settings.test]
    return Pair(
        a=a,
        b=b,
        plus=sign.plus,
        minus=sign.minus,
        null=sign.null,
        difference=permutation.difference,
        interval=interval,
        sign_p=sign.p_value,
        permutation_p=permutation.p_value,
        mcnemar_p=finest_p if binary else None,
        p=p,
        holm_p=p if by_sign else finest_p,
        a_leads=sign.plus > sign.minus if by_sign else permutation.difference > 0,
        significant=p <= level,
        significant_after_holm=p <= level,
        tests_disagree=(sign.p_value <= level) != (permutation.p_value <= level),
        detectable=detectable,
    )
