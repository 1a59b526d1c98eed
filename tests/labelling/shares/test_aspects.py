"""What people are unhappy about, from checked sheets."""

import json

import numpy as np
import pandas as pd
import pytest

import twothumbs as tt

RATES = {"price": 0.25, "staff": 0.1, "noise": 0.01}
SIZE = 4000


def sheet(seed, rise=0.0, checks=500):
    """A model that misses a third of the complaints. From April, "staff" has `rise` more."""
    random = np.random.default_rng(seed)
    months, drawn = random.integers(1, 7, SIZE), random.permutation(SIZE) < checks
    rows = pd.DataFrame({"date": [f"2026-0{n}-15" for n in months], "shop": months * 0})
    rows["shop"], truth = random.choice(list("ABC"), SIZE), {}
    for name, rate in RATES.items():
        truth[name] = random.random(SIZE) < rate + rise * (name == "staff") * (months > 3)
        found = truth[name] & (random.random(SIZE) > 1 / 3)
        rows[f"predicted_{name}"] = np.where(found, "neg", "none")
        rows[f"checked_{name}"] = np.where(drawn, np.where(truth[name], "neg", "none"), "")
    truth = pd.DataFrame(truth)
    words = {"price": "too dear", "staff": "rude waiter", "noise": "loud music"}
    texts = [f"We ate here. {' and '.join(words[n] for n in RATES if t[n])}" for t in truth.iloc]
    return rows.assign(review=texts, in_sample=drawn), truth


def complaints(found):
    entries = json.loads(found.to_json())["shares"]
    return {
        e["aspect"]: e for e in entries if "aspect" in e and not e["group"] and e["label"] == "neg"
    }


def test_aspects_are_ranked_and_corrected():
    rows, truth = sheet(0)
    found = complaints(shares := tt.shares(rows))
    assert list(found) == list(RATES)
    for name, entry in found.items():
        assert entry["interval"][0] <= truth[name].mean() <= entry["interval"][1]
    assert found["price"]["counted"] < found["price"]["interval"][0]
    printed = " ".join(repr(shares).split())
    assert "The most reviews complain of “price”" in printed and "“dear”" in printed


def test_a_row_is_checked_once_any_of_its_aspects_is():
    rows, _ = sheet(0)
    sparse = rows.replace({f"checked_{name}": {"none": ""} for name in RATES})
    empty = (sparse.filter(like="checked_") == "").all(axis=1) & rows.in_sample
    terse = sparse.assign(checked_noise=sparse.checked_noise.mask(empty, "None"))
    assert complaints(tt.shares(terse)) == complaints(tt.shares(rows))
    unfinished = complaints(tt.shares(sparse))["staff"]
    assert unfinished["checked"] == 500 - empty.sum() and unfinished["interval"][1] > 0.6


def test_a_rise_is_put_down_to_its_aspect():
    found = json.loads(tt.shares(sheet(1, 0.3, 900)[0], period="month").to_json())["differences"]
    overall, *own = (each for each in found if each["real"])
    assert [(each["aspect"], each["kind"]) for each in own] == [("staff", "rise")]
    assert [each["aspect"] for each in overall["parts"] if each["real"]] == ["staff"]
    assert overall["parts"][0]["difference"] == pytest.approx(0.3, abs=0.08)


def test_with_no_change_few_pages_claim_one_and_the_intervals_hold():
    claims, held = 0, []
    for seed in range(20):
        shares = tt.shares(sheet(seed)[0].drop(columns="review"), by="shop", period="month")
        claims += any(each["real"] for each in json.loads(shares.to_json())["differences"])
        held += [
            e["interval"][0] <= RATES[n] <= e["interval"][1] for n, e in complaints(shares).items()
        ]
    assert claims <= 2 and np.mean(held) >= 0.9


def test_a_figure_opens_its_reviews_with_their_words_marked(browser, faults, tmp_path):
    page = browser.new_page()
    page.goto(tt.shares(sheet(1, 0.3)[0], by="shop", period="month").save(tmp_path).as_uri())
    for question in "What are people unhappy about?", "What changed?", "What do they say?":
        assert page.locator(f"dt:text-is('{question}')").bounding_box()["y"] < 720
    page.locator("#aspects tr:has-text('staff') a").first.click()
    assert page.locator("#reviews mark").first.inner_text() in ("rude", "waiter", "rude waiter")
    assert faults(page) == []
