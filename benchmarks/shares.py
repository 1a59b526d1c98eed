"""Whether `shares` keeps its promises, by simulation on the airline tweets.

    python benchmarks/shares.py airline_tweets.csv.gz [power] [alarms] [coverage]

A model of the first 3,000 tweets labels the other 11,640. Their true labels stand in for a
person's. Each run draws a new sample.
"""

import sys
import warnings
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

import numpy as np
import pandas as pd
from ppi_py import ppi_mean_ci
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

import twothumbs as tt
from twothumbs.labelling.shares.analysis import analyse_shares
from twothumbs.labelling.shares.checked import CheckedReviews
from twothumbs.labelling.shares.draws import strata_of
from twothumbs.labelling.shares.grouping import PERIOD, Calendar, Grouping
from twothumbs.stats.shares import UNCHECKED, Sample, estimate_shares

DRAWS, RUNS, SAMPLE, TRAINING = 1000, 400, 600, 3000
CLASSES = ["negative", "neutral", "positive"]
TWEETS = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
LATER = TWEETS[TRAINING:]
SIZE, TRUTH = len(LATER), LATER.sentiment.map(CLASSES.index).to_numpy()
AIRLINE, DAY = (pd.factorize(LATER[name], sort=True)[0] for name in ("airline", "date"))
RANDOM = np.random.default_rng(0)


@cache
def guesses(*classes):
    """The probabilities of the winner of `baselines`, which knows only these classes."""
    early = TWEETS[:TRAINING].query("sentiment in @classes")
    model = tt.train_model("baselines", corpus=tt.read_corpus(early.text, early.sentiment), jobs=1)
    said = pd.DataFrame(model.predict_proba(LATER.text), columns=model.classes)
    return said.reindex(columns=CLASSES, fill_value=0).to_numpy()


def draw(size, among=SIZE):
    return RANDOM.permutation(among) < size


def sample(drawn, said=None, truth=TRUTH, strata=None):
    said = guesses(*CLASSES) if said is None else said
    strata = np.zeros(len(drawn), int) if strata is None else strata
    return Sample(said, np.where(drawn, truth, UNCHECKED), drawn, strata, np.ones(len(drawn)))


def sampled_apart(sheets, sizes, rows=slice(None)):
    """`sheets` says of each sheet which of the rows it has."""
    drawn = np.zeros(len(sheets[0]), bool)
    for has, size in zip(sheets, sizes, strict=True):
        drawn[has] |= draw(size, has.sum())
    # A row's sheets, as one number, stand for all the draws that it took part in.
    entered, counts = 2 ** np.arange(len(sheets)) @ np.array(sheets), np.ones(len(drawn))
    strata = strata_of(entered.tolist(), np.arange(len(drawn)), drawn, counts)
    return sample(drawn, guesses(*CLASSES)[rows], TRUTH[rows], strata)


def coverage():
    said, words = guesses(*CLASSES), TfidfVectorizer(min_df=3).fit_transform(LATER.text)
    delta, us_airways = (np.flatnonzero(LATER.airline == n) for n in ("Delta", "US Airways"))
    both, first = np.r_[delta[:714], us_airways[:583]], np.arange(714 + 583) < 714
    hard = np.argsort(np.argsort(said.max(axis=1))) < SIZE // 8
    unanswered, rare = np.where(hard, 3, TRUTH), np.where(draw(SIZE // 100), 3, TRUTH)
    wider = np.pad(said, ((0, 0), (0, 1)))

    def retrained(trained, drawn):
        own = MultinomialNB(alpha=0.05).fit(words[trained], TRUTH[trained]).predict_proba(words)
        return sample(drawn, np.where(trained[:, None], np.nan, own))

    def skipping(rows):
        return sample(draw(SAMPLE), truth=np.where(rows, UNCHECKED, TRUTH))

    cases = {
        "One sheet": lambda: sample(draw(SAMPLE)),
        "A sample of 60": lambda: sample(draw(60)),
        "The model's answers shuffled": lambda: sample(draw(SAMPLE), np.roll(said, 4321, 0)),
        "The sample is the training set": lambda: retrained(drawn := draw(SAMPLE), drawn),
        "Half the sample is the training set": lambda: retrained(
            (order := RANDOM.permutation(SIZE)) < SAMPLE / 2, order < SAMPLE
        ),
        "Overlapping sheets, of 500 and 100": lambda: sampled_apart([DAY < 6, DAY > 3], [500, 100]),
        "A sheet a day, of 60 each": lambda: sampled_apart([n == DAY for n in range(9)], [60] * 9),
        "Two classes, and ? for neutral": lambda: sample(draw(SAMPLE), guesses(*CLASSES[::2])),
        "Neutral rows left empty": lambda: skipping(TRUTH == 1),
        "The last tenth left empty": lambda: skipping(np.arange(SIZE) > 0.9 * SIZE),
    }
    print("The least coverage of any class, overall, in any airline, and on any airline's day;")
    print("and the width for the negative share of all")
    for name, case in cases.items():
        _print_coverage(name, case)
    _print_coverage(
        "Pasted: 500 of 714, and 50 of 583",
        lambda: sampled_apart([first, ~first], [500, 50], both),
        rows=both,
    )
    for name, truth in ("? on the hardest eighth", unanswered), ("A new class of 1%", rare):
        _print_coverage(name, lambda t=truth: sample(draw(SAMPLE), wider, t), truth)
    _print_peer()


def _print_coverage(name, case, truth=TRUTH, rows=slice(None)):
    cells = np.unique((AIRLINE * 9 + DAY)[rows], return_inverse=True)[1]
    airlines = np.eye(5)[AIRLINE[rows][np.unique(cells, return_index=True)[1]]].T
    airlines = airlines[airlines.any(axis=1)]
    members = np.vstack([airlines.sum(axis=0), airlines, np.eye(airlines.shape[1])])
    counts = members @ pd.crosstab(cells, truth[rows]).to_numpy()
    true = counts / counts.sum(axis=1, keepdims=True)
    covered, given, width = 0, 0, 0
    for _ in range(DRAWS):
        found = estimate_shares(np.tensordot(members, case().sums(cells), 1))
        low, high = found.intervals()
        given += ~np.isnan(found.share)
        covered += (low <= true) & (true <= high) & ~np.isnan(found.share)
        width += (high - low)[0, 0] / DRAWS
    parts = np.split(covered / given, [1, 1 + len(airlines)])
    print(f"  {name:<38}", *(f"{np.nanmin(part):6.1%}" for part in parts), f"{100 * width:5.1f}")


def _print_peer():
    said, negative, covered, widths = guesses(*CLASSES)[:, 0], (TRUTH == 0) * 1.0, 0, []
    for _ in range(DRAWS):
        drawn = draw(SAMPLE)
        (low,), (high,) = ppi_mean_ci(negative[drawn], said[drawn], said[~drawn], 0.05)
        alone = estimate_shares(sample(drawn, np.ones((SIZE, 3))).sums()).intervals()
        covered += low <= negative.mean() <= high
        widths.append([high - low, np.ptp(alone, axis=0)[0, 0]])
    theirs, alone = 100 * np.mean(widths, axis=0)
    print(f"One sheet by ppi_py: {covered / DRAWS:.1%}, {theirs:.1f}. With no model: {alone:.1f}")


def analysed(checks, days, groups=None):
    """The shares, as the command finds them."""
    starts = {f"{n:03}": date(2026, 1, 1) + timedelta(n) for n in range(days.max() + 1)}

    def split(name, values):
        return [({name: f"{n:03}"}, np.flatnonzero(values == n)) for n in np.unique(values)]

    calendar = Calendar("day", starts, split(PERIOD, days), days)
    grouping = Grouping({} if groups is None else {"by": split("by", groups)}, calendar, [], [])
    reviews = CheckedReviews(
        [], np.arange(SIZE), CLASSES, checks.guesses.argmax(axis=1), checks, []
    )
    return analyse_shares(reviews, grouping, with_quotes=False)


def alarms():
    said = guesses(*CLASSES)

    def shuffled(size, days=DAY, groups=None):
        groups = groups if groups is None else RANDOM.permutation(groups)
        return analysed(sample(draw(size)), RANDOM.permutation(days), groups)

    def drifting():
        days = RANDOM.permutation(DAY)
        tilted = said * np.exp(np.outer(days - 4, [0.4, 0, -0.4]))
        return analysed(sample(draw(SAMPLE), tilted / tilted.sum(axis=1, keepdims=True)), days)

    def pasted():
        days = RANDOM.permutation(DAY)
        checks = sampled_apart([days < 5, days >= 5], [1500, 100])
        return analysed(checks, days, RANDOM.permutation(AIRLINE))

    def rare():
        checks = sample(draw(2000), truth=np.where((TRUTH == 0) & draw(SIZE * 0.95), 1, TRUTH))
        return analysed(checks, RANDOM.permutation(DAY), RANDOM.permutation(AIRLINE))

    many = np.arange(SIZE) % 120
    cases = {
        "9 days, 600 checks": lambda: shuffled(SAMPLE),
        "9 days, 5,000 checks": lambda: shuffled(5000),
        "9 days and 5 groups, 600 checks": lambda: shuffled(SAMPLE, DAY, AIRLINE),
        "9 days and 5 groups, 5,000 checks": lambda: shuffled(5000, DAY, AIRLINE),
        "120 days, 3,000 checks": lambda: shuffled(3000, many),
        "120 days and 20 groups, 600 checks": lambda: shuffled(SAMPLE, many, many % 20),
        "The model's bias drifts": drifting,
        "Pasted sheets, of 1,500 and 100": pasted,
        "A class of 3%, 2,000 checks": rare,
    }
    print("With the days and groups shuffled, the runs that call any difference real")
    for name, case in cases.items():
        claims = 0
        for _ in range(RUNS):
            found = case()
            tests = [*found.timeline.changes, *(c for by in found.by_column for c in by.contrasts)]
            claims += any(each.real for each in tests)
        print(f"  {name:<38} {claims / RUNS:6.1%}")


def power():
    print("The runs that name the rise, and those that name a peak")
    for size in 300, SAMPLE, 1200, 2400:
        for name, groups in ("alone", None), ("by airline", AIRLINE):
            runs = (analysed(sample(draw(size)), DAY, groups) for _ in range(RUNS // 2))
            _print_power(f"The real days, {size:,} checks, {name}", runs)
    months, groups = np.arange(SIZE) % 12, np.arange(SIZE) // 12 % 3
    planted = {
        "A step from 20% to 35%": (np.where(months < 8, 0.2, 0.35), None),
        "A steady rise from 20% to 40%": (0.2 + 0.2 * months / 11, None),
        "One month at 50%, the rest 20%": (np.where(months == 6, 0.5, 0.2), None),
        "20% to 50% in one group of 3": (np.where((months > 7) & (groups == 0), 0.5, 0.2), groups),
    }
    for name, (chances, by) in planted.items():
        runs = (analysed(_planted(chances), months, by) for _ in range(RUNS // 2))
        _print_power(name, runs, {} if by is None else {"by": "000"})


def _planted(chances):
    """Tweets drawn so that each is negative with its chance."""
    pools = [RANDOM.choice(np.flatnonzero(side), SIZE) for side in (TRUTH == 0, TRUTH != 0)]
    rows = np.where(RANDOM.random(SIZE) < chances, *pools)
    checks = sample(draw(SAMPLE), truth=TRUTH[rows])
    return replace(checks, guesses=checks.guesses[rows])


def _print_power(name, runs, within=None):
    named = []
    for found in runs:
        real = [each for each in found.timeline.changes if each.real and each.number == 0]
        real = [each for each in real if each.within == (within or {})]
        rises = [each for each in real if each.difference > 0]
        named.append([bool(rises), any(a.is_reversed_by(b) for a in rises for b in real)])
    print(f"  {name:<44}", *(f"{each:6.1%}" for each in np.mean(named, axis=0)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in power, alarms, coverage:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
