import numpy as np
import pytest

from twothumbs.judging.comparison import judge_corpora, judge_measurements, judge_predictions
from twothumbs.judging.cost import Cost
from twothumbs.judging.metrics import METRICS
from twothumbs.judging.predictions import Measurements, Predictions
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.judging.verdict import Standing, with_costs


def judged(total=500, **mistakes):
    """Systems that are wrong on the given rows of a balanced test set."""
    ids, labels = list(map(str, range(total))), ["neg", "pos"] * (total // 2)

    def system(wrong):
        predicted = [labels[row - (row in wrong)] for row in range(total)]
        return Predictions(ids, None, labels, predicted, None)

    systems = {name: system(wrong) for name, wrong in mistakes.items()}
    return judge_predictions(systems, SignificanceSettings(), seed=0)


@pytest.mark.parametrize(
    ("total", "mistakes", "standing"),
    [
        (500, {"a": range(50)}, Standing.ALONE),
        (500, {"a": range(50), "b": range(100)}, Standing.CLEAR),
        (500, {"a": range(50), "b": range(40, 95)}, Standing.TIE),
        (40, {"a": range(4), "b": range(3, 8)}, Standing.TOO_LITTLE_DATA),
        (500, {"a": range(240), "b": range(300)}, Standing.NO_BETTER_THAN_GUESSING),
        (500, {"a": range(240), "fixed": range(0, 500, 2)}, Standing.NO_BETTER_THAN_GUESSING),
    ],
)
def test_the_standing(total, mistakes, standing):
    verdict = judged(total, **mistakes).verdict
    assert (verdict.winner, verdict.standing) == ("a", standing)
    assert sorted([*verdict.tied, *verdict.beaten, *verdict.lost_to]) == sorted(mistakes)[1:]
    assert (verdict.luck is None) == (standing is not Standing.CLEAR)


def test_the_bound_on_the_lead_is_one_that_every_interval_gives():
    # `far` scores lower than `near`, but its mistakes are other ones, so its interval is wider.
    found = judged(near=range(60), top=range(30), far=range(100, 162))
    verdict, (near, _, far) = found.verdict, found.comparisons
    assert verdict.ranked == ["top", "near", "far"] and verdict.beaten == ["near", "far"]
    assert (verdict.margin.rival, verdict.margin.lead) == ("near", 0.06)
    assert verdict.least_lead == far.interval.low < -near.interval.high < 0.06
    assert verdict.sureness == 100 and 0.001 < verdict.luck == far.holm_p


def test_a_test_that_favours_the_lower_mean_is_a_dispute():
    ids = list(map(str, range(20)))
    systems = {"a": Measurements(ids, [0.1] * 20), "b": Measurements(ids, [0.0] * 19 + [9.0])}
    verdict = judge_measurements(systems, SignificanceSettings(test="sign"), seed=0).verdict
    assert (verdict.winner, verdict.lost_to, verdict.standing) == ("b", ["a"], Standing.DISPUTED)


@pytest.mark.parametrize(
    ("seconds", "margin", "cheapest"),
    [(60, 1, "top"), (60, 10, "tied"), (60, 50, "worse"), (10.5, 50, "top")],
)
def test_a_cheaper_system_is_offered_only_if_it_is_shown_to_be_near(seconds, margin, cheapest):
    found = judged(top=range(50), tied=range(40, 95), worse=range(150))
    costs = {
        name: Cost(s, 1e12, None) for name, s in {"top": seconds, "tied": 5, "worse": 1}.items()
    }
    settings = SignificanceSettings(margin=margin)
    verdict = with_costs(found.verdict, found.comparisons, costs, settings)
    assert verdict.tied == ["tied"]
    assert (verdict.cheapest, verdict.saves_time) == (cheapest, cheapest != "top")


def test_across_corpora_the_lower_error_ranks_first():
    errors = np.random.default_rng(0).normal(1, 0.01, (2, 8)) - [[0], [0.2]]
    scores = {name: dict(enumerate(row)) for name, row in zip("ab", errors, strict=True)}
    found = judge_corpora(scores, METRICS["mae"])
    verdict, (pair,) = found.verdict, found.comparisons
    assert (verdict.winner, verdict.standing, found.mean_ranks["b"]) == ("b", Standing.CLEAR, 1)
    assert (pair.minus, list(pair.p_values)) == (8, ["Wilcoxon"])
    assert pair.lead == verdict.margin.lead == pytest.approx(0.2, abs=0.02)
