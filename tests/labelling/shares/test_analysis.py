import json
import re

import numpy as np
import pandas as pd
import pytest

import twothumbs as tt
from twothumbs.report.shares.answer import shares_answer


def holds_the_truth(found, rows):
    interval = found.whole.corrected[0].interval
    return interval.low < (rows.truth == "negative").mean() < interval.high


def said(found):
    answer = shares_answer(found)
    return " ".join([answer.headline, *(point.text for point in answer.points), *answer.caveats])


def test_the_count_is_corrected_and_only_the_planted_differences_are_real(shares, sheet):
    found = shares(sheet, by=["Product"], period="month")
    assert holds_the_truth(found, sheet)
    assert found.whole.counted[0] < found.whole.corrected[0].interval.low - 0.05
    real = [{each.a.name, each.b.name} for each in found.by_column[0].contrasts if each.real]
    assert sorted(map(sorted, real)) == [["Fan", "Kettle"], ["Kettle", "Lamp"]]
    changed = [each.a.group.get("product") for each in found.timeline.changes if each.real]
    assert changed == [None, "Kettle"]
    assert "The negative share really rose" in said(found)
    assert re.search(
        r"For Kettle, the negative share really rose from [23]\d% \(2026-01 to 2026-02\) "
        r"to [78]\d% \(2026-03 to 2026-04\)",
        said(found),
    )
    assert {word for word, _ in found.quotes[0].words} == {"leaks", "seam"}


def test_an_example_that_a_person_checked_says_so_though_it_has_unchecked_copies(shares, sheet):
    [example] = shares(sheet[:200]).quotes[0].examples
    assert (example.text, example.checked) == ("It leaks at the seam", True)


def test_where_nothing_differs_nothing_is_claimed(shares, sheet):
    text = said(shares(sheet[sheet["product"] != "Kettle"], by=["product"], period="month"))
    assert text.count("could be luck") == 2
    assert "higher" not in text
    assert "really" not in text


def test_json_has_each_group_and_nulls_where_none_was_checked(shares, sheet):
    sheet.loc[sheet.index[~sheet.in_sample][:5], "product"] = "Rare"
    sheet.loc[sheet.index[sheet.in_sample][:1], "product"] = "Lone"
    records = json.loads(shares(sheet, by=["product"], period="year").to_json())["shares"]
    assert list(records[0])[:6] == ["group", "label", "rows", "counted", "estimate", "interval"]
    by_group = {tuple(each["group"].values()): each for each in records}
    assert {(), ("2026",), ("Fan",), ("Fan", "2026")} <= by_group.keys()
    assert [by_group["Rare",][key] for key in ("rows", "estimate", "interval")] == [5, None, None]
    assert np.ptp(by_group["Lone",]["interval"]) > 0.9


def test_with_no_random_sample_the_count_is_called_uncorrected(shares, sheet):
    found = shares(sheet.drop(columns="in_sample"))
    assert found.whole.corrected is None
    assert "uncorrected" in shares_answer(found).headline


def test_checks_outside_the_sample_change_nothing(shares, sheet):
    before = shares(sheet, by=["product"])
    sheet["checked"] = sheet.truth.where(sheet.in_sample | sheet.needs_review, "")
    assert shares(sheet, by=["product"]).tallies == before.tallies


def test_a_sample_that_was_drawn_but_not_checked_is_asked_for(shares, sheet):
    assert "Check all 900 rows" in said(shares(sheet.assign(checked="")))


def test_users_text_stays_text_in_the_page_and_the_table(shares, sheet, tmp_path):
    sheet["product"] = sheet["product"].replace("Kettle", "=<script>x</script>")
    sheet["text"] += " <img src=x>"
    found = shares(sheet.rename(columns={"product": "<i>"}), by=["<i>"], period="month")
    page = found.save(tmp_path / "out").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page
    assert not [each for each in ("<script>x", "<img src=x", "<i>") if each in page]
    assert "\n'=<script>" in (tmp_path / "out" / "shares.csv").read_text("utf-8")


def dated(chances, size=6000, checks=1500, seed=0):
    """Each day has its chances of the three classes. The model is right four times in five."""
    random, classes = np.random.default_rng(seed), np.array(["neg", "neu", "pos"])
    days = random.integers(len(chances), size=size)
    truth = (random.random((size, 1)) > np.cumsum(chances, axis=1)[days]).sum(axis=1)
    said = np.where(random.random(size) < 0.8, truth, 2)
    rows = pd.DataFrame({"date": (np.datetime64("2026-01-01") + days).astype(str)})
    rows["shop"], rows["predicted"] = random.choice(list("abc"), size), classes[said]
    rows["in_sample"] = random.permutation(size) < checks
    return rows.assign(checked=np.where(rows.in_sample, classes[truth], ""))


def real_differences(found):
    return [each for each in json.loads(found.to_json())["differences"] if each["real"]]


USUAL, BAD = (0.2, 0.3, 0.5), (0.7, 0.1, 0.2)


@pytest.mark.parametrize("days", [7, 60])
def test_a_peak_is_named_with_its_days_and_figures(days):
    found = tt.shares(dated([USUAL] * 4 + [BAD] * 2 + [USUAL] * (days - 6)), period="day")
    rise, fall = real_differences(found)
    assert (rise["kind"], rise["turn"], fall["kind"], fall["turn"]) == (
        "rise",
        "peak",
        "fall",
        None,
    )
    assert rise["b"] == fall["a"] == {"period": "2026-01-05 to 2026-01-06"}
    assert rise["estimates"] == pytest.approx([0.2, 0.7], abs=0.1)
    assert f"to {rise['estimates'][1]:.0%} (2026-01-05 to 2026-01-06). That was a peak" in said(
        found
    )


def test_a_slow_fall_is_found_though_no_day_differs_from_the_next():
    found = tt.shares(dated(np.linspace((0.4, 0.2, 0.4), USUAL, 30)), period="day")
    assert {each["kind"] for each in real_differences(found)} == {"fall"}


def test_another_class_is_news_where_the_chosen_one_stays_level():
    found = tt.shares(dated([USUAL] * 3 + [(0.2, 0.55, 0.25)] * 3), period="day")
    changes = [(each["label"], each["kind"]) for each in real_differences(found)]
    assert changes == [("neu", "rise"), ("pos", "fall")]
    assert "The positive share really fell" in said(found)


def test_with_no_change_few_runs_claim_any_over_groups_periods_and_classes():
    runs = (dated([USUAL] * 8, 1200, 600, seed) for seed in range(100))
    assert sum(bool(real_differences(tt.shares(r, by="shop", period="day"))) for r in runs) <= 5
