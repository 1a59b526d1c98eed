"""Whether the shares of aspects hold, on the reasons that labellers gave for airline tweets.

    python benchmarks/aspect_shares.py airline_reasons.csv.gz [RUNS] [sitting] [simulation]

The true reasons stand in for a person's answers. A `sitting` is one project, from its suggestions
to its page. In the `simulation`, a model of the first 3,000 tweets labels the rest, and each run
draws a new sample.
"""

import sys
import tempfile
import warnings
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import twothumbs as tt
from twothumbs.labelling.shares.analysis import analyse_shares
from twothumbs.labelling.shares.checked import Answered, CheckedReviews
from twothumbs.labelling.shares.grouping import PERIOD, Calendar, Grouping
from twothumbs.stats.shares import UNCHECKED, Sample

ANSWERS, TRAINING = 600, 3000
TWEETS = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False).set_index("id", drop=False)
REASONS = {
    "Customer Service Issue": ("customer service", "on hold, no reply, unhelpful agents"),
    "Late Flight": ("delays", "late, delayed or waiting"),
    "Cancelled Flight": ("cancellations", "a cancelled flight"),
    "Lost Luggage": ("lost luggage", "a missing bag"),
    "Bad Flight": ("on board", "seats, wifi or food"),
    "Flight Booking Problems": ("booking", "the website, tickets or reservations"),
    "Flight Attendant Complaints": ("crew", "rude attendants"),
    "longlines": ("queues", "long lines"),
    "Damaged Luggage": ("damaged luggage", "a broken bag"),
}
TRUTH = pd.DataFrame({name: TWEETS.reason == reason for reason, (name, _) in REASONS.items()})


def sitting(folder):
    project = tt.open_project(Path(folder, "air.labels"), sorted(set(TWEETS.sentiment)), seed=0)
    project.add(TWEETS.drop(columns=["sentiment", "reason"]))
    for each in project.uncovered().suggestions:
        print(f"{each.share:6.1%}  {each.name}: {each.description}")
    for name, description in REASONS.values():
        project.add_aspect(name, description)
    for _ in range(ANSWERS // 50):
        for review in project.next(50):
            marks = {name: "neg" for name in TRUTH if TRUTH[name][review.id]}
            project.answer(review.id, TWEETS.sentiment[review.id], marks)
    print(found := tt.shares(project, by="airline", period="day"))
    print("The truth", *(truth_by(name) for name in ("airline", "date")), sep="\n")
    print(TRUTH.mean().round(3).to_string())
    held = [
        share.interval.low <= TRUTH[name][rows_of(tally)].mean() <= share.interval.high
        for name, aspect in found.aspects.items()
        for tally in aspect.tallies
        for share in (tally.corrected or [])[aspect.chosen :][:1]
    ]
    print(f"{sum(held)} of {len(held)} intervals hold the truth.")


def truth_by(column):
    return (100 * TRUTH.groupby(TWEETS[column]).mean()).round().astype(int).T.to_string()


def rows_of(tally):
    wanted = [TWEETS[{PERIOD: "date"}.get(n, n)] == value for n, value in tally.group.items()]
    return np.all([TWEETS.id != "", *wanted], axis=0)


def simulation(runs):
    truth = TRUTH.assign(overall=TWEETS.sentiment == "negative")
    words = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(TWEETS.text)
    models = {n: LogisticRegression(C=10).fit(words[:TRAINING], truth[n][:TRAINING]) for n in truth}
    guesses = {name: each.predict_proba(words[TRAINING:])[:, ::-1] for name, each in models.items()}
    truth, later, random = truth[TRAINING:], TWEETS[TRAINING:], np.random.default_rng(0)
    airlines, days = (pd.factorize(later[name], sort=True)[0] for name in ("airline", "date"))

    def analysed(airlines, days=None):
        size = len(truth)
        drawn, asked = random.permutation(size) < ANSWERS, {}
        for name, said in guesses.items():
            checks = np.where(drawn, ~truth[name], UNCHECKED)
            sample = Sample(said, checks, drawn, np.zeros(size, int), np.ones(size))
            classes = ["neg", "pos" if name == "overall" else "none"]
            asked[name] = Answered(classes, said.argmax(axis=1), sample)
        overall = vars(asked.pop("overall"))
        reviews = CheckedReviews([], np.arange(size), **overall, notes=[], aspects=asked)
        starts = {str(n): date(2026, 1, n + 1) for n in range(9)}
        calendar = None if days is None else Calendar("day", starts, split(PERIOD, days), days)
        grouping = Grouping({"by": split("by", airlines)}, calendar, [], [])
        return analyse_shares(reviews, grouping, with_quotes=False)

    by_airline = truth.groupby(airlines).mean()
    held = pd.concat(
        pd.DataFrame(
            {
                name: [
                    (ends := tally.corrected[0].interval).low <= true <= ends.high
                    for tally, true in zip(
                        [each.whole, *sorted(each.by_column[0].tallies, key=lambda t: t.name)],
                        [truth[name].mean(), *by_airline[name]],
                        strict=True,
                    )
                ]
                for name, each in analysed(airlines).aspects.items()
            }
        )
        for _ in range(3 * runs)
    ).groupby(level=0)
    table = {
        "share": truth.mean(),
        "holds": held.mean().iloc[0],
        "worst airline": held.mean()[1:].min(),
    }
    print(pd.DataFrame(table).dropna().round(3).to_string(), flush=True)
    claims = 0
    for _ in range(runs):
        found = analysed(random.permutation(airlines), random.permutation(days))
        changes = [c for each in (found, *found.aspects.values()) for c in each.timeline.changes]
        claims += any(each.real for each in [*changes, *found.by_column[0].contrasts])
    print(f"With airlines and days shuffled, {claims / runs:.1%} of pages claim anything.")


def split(name, values):
    return [({name: str(n)}, np.flatnonzero(values == n)) for n in np.unique(values)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = sys.argv[3:] or ["sitting", "simulation"]
    if "sitting" in parts:
        with tempfile.TemporaryDirectory() as scratch:
            sitting(scratch)
    if "simulation" in parts:
        simulation(int(sys.argv[2]) if sys.argv[2:] else 300)
