"""Whether a project's intervals hold, by simulating the whole loop on tweets.

    python benchmarks/label_loop.py tweets.csv [RUNS] [width] [stopping] [skipping] [months]

The true labels stand in for a person's. Each run is a new project, with a new random order.
"""

import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import binomtest

import twothumbs as tt
from twothumbs.labelling.learning import views

AT_A_TIME = 20
TWEETS = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
CLASSES = sorted(set(TWEETS.label))
TRUTH = dict(zip(TWEETS.text, TWEETS.label, strict=True))


def answer(project, count, goal="both", skips=lambda review: False):
    for review in project.next(count, goal):
        if skips(review):
            project.skip(review.id)
        else:
            project.answer(review.id, TRUTH[review.text])


def until_told_to_stop(project, precision=0.05, **how):
    while not project.headway(precision).can_stop:
        answer(project, AT_A_TIME, **how)


def width(project, random):
    """300 random answers."""
    project.add(TWEETS[["text"]])
    answer(project, 300, "shares")


def stopping(project, random):
    """Picked and random reviews, until the person is told that they can stop."""
    project.add(TWEETS[["text"]])
    until_told_to_stop(project)


def skipping(project, random):
    """The same to 7 points, by a person who skips a fifth of the neutral reviews and no others."""
    project.add(TWEETS[["text"]])
    skips = lambda review: TRUTH[review.text] == "neutral" and random.random() < 0.2  # noqa: E731
    until_told_to_stop(project, 0.07, skips=skips)


def months(project, random):
    """The same, twice. The second export is the more negative, and repeats some of the first."""
    later = random.random(len(TWEETS)) < np.where(TWEETS.label == "negative", 0.5, 0.25)
    rows = TWEETS[["text"]].rename_axis("id")
    project.add(rows[~later])
    until_told_to_stop(project)
    project.add(rows[later | (rows.index % 10 == 0)])
    until_told_to_stop(project)


def remembered_vectors():
    """An encoder that looks its vectors up, since reading them from the cache is most of a run."""
    embedded, known = views.embedded, {}

    def looked_up(encoder, texts):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, embedded(encoder, new), strict=True))
        return np.stack([known[text] for text in texts])

    return looked_up


def runs(scenario, seeds):
    with patch.object(views, "embedded", remembered_vectors()):
        return [run(scenario, seed) for seed in seeds]


def run(scenario, seed):
    with tempfile.TemporaryDirectory() as folder:
        project = tt.open_project(Path(folder, "run.labels"), CLASSES, seed=seed)
        scenario(project, np.random.default_rng([seed, 7]))
        found, rows = project.headway(), project.to_frame()
    truth, checked = rows.text.map(TRUTH), rows.checked[rows.in_sample].dropna()
    result = {"answers": found.answered}
    for name, share in zip(CLASSES, found.shares, strict=True):
        low, high = share.interval.low, share.interval.high
        alone = binomtest(int((checked == name).sum()), len(checked)).proportion_ci(method="wilson")
        result[f"holds {name}"] = low <= (truth == name).mean() <= high
        result[f"width {name}"] = (high - low) / (alone.high - alone.low)
    accuracy = found.accuracy.interval
    return result | {
        "holds accuracy": accuracy.low <= (rows.predicted == truth).mean() <= accuracy.high
    }


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 400
    for scenario in width, stopping, skipping, months:
        if scenario.__name__ in sys.argv[3:] or not sys.argv[3:]:
            halves = Parallel(2)(delayed(runs)(scenario, range(at, count, 2)) for at in (0, 1))
            means = pd.DataFrame([*halves[0], *halves[1]]).mean()
            print(f"{scenario.__doc__}\n{means.sort_index().round(3).to_string()}\n", flush=True)
