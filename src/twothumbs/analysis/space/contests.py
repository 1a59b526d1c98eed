"""Tasks that show what document vectors hold, each also given to a bag of words."""

from dataclasses import dataclass, replace

import numpy as np

from twothumbs.analysis.bag import Bag
from twothumbs.analysis.estimates import as_family, mean, share
from twothumbs.analysis.evidence import Estimate
from twothumbs.analysis.space.findings import Contest
from twothumbs.classifiers.decisions import winners
from twothumbs.classifiers.maxent import MaxEnt
from twothumbs.features.centring import learn_centring
from twothumbs.features.contract import DenseReader
from twothumbs.stats.intervals import Interval
from twothumbs.stats.mcnemar import mcnemar_test
from twothumbs.stats.permutation import permutation_test
from twothumbs.text.batch import TextBatch
from twothumbs.text.table import TokenTable
from twothumbs.text.words import Convention
from twothumbs.vectors import Matrix, dot_products, unit_length

_NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """How each document fared at a task: true or false, or a share."""

    task: str
    measure: str
    vectors: np.ndarray
    bag_of_words: np.ndarray
    chance: float


def directions(vectors: np.ndarray) -> np.ndarray:
    """Centre and scale, so that dot products are cosines and no shared offset inflates them."""
    return unit_length(learn_centring(vectors).apply(vectors))


def label_agreement(vectors: Matrix, bag: Matrix, labels: np.ndarray) -> Trial:
    """The documents must be in random order, which then breaks ties between neighbours."""
    total, sizes = len(labels), np.bincount(labels)
    count = int(np.clip(total // 10, 1, _NEIGHBOURS))

    def agreement(space: Matrix) -> np.ndarray:
        cosines = dot_products(space, space)
        np.fill_diagonal(cosines, -np.inf)
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        return (labels[nearest] == labels[:, None]).mean(axis=1)

    return Trial(
        "label agreement",
        f"the share of a review's nearest {count} that have its label",
        agreement(vectors),
        agreement(bag),
        chance=float(sizes @ (sizes - 1)) / (total * (total - 1)),
    )


def half_retrieval(reader: DenseReader, table: TokenTable, convention: Convention) -> Trial:
    ends = np.concatenate([table.offsets, table.offsets[:-1] + table.lengths // 2])
    halves = TokenTable(table.types, table.ids, np.sort(ends))

    def found(space: Matrix) -> np.ndarray:
        cosines = dot_products(space[::2], space[1::2])
        own = cosines.diagonal().copy()
        np.fill_diagonal(cosines, -np.inf)
        return own > cosines.max(axis=1)

    return Trial(
        "half retrieval",
        f"how often a review's first half is nearest to its own second half, among {len(table):,}",
        found(directions(reader.embed(TextBatch.of_plain(halves, convention)))),
        found(Bag.of(halves).tfidf()),
        chance=1 / len(table),
    )


def probe(
    task: str, measure: str, vectors: Matrix, bag: Matrix, targets: np.ndarray, parts: np.ndarray
) -> Trial:
    """Predict each part's `targets` by logistic regression on the other parts."""

    def right(space: Matrix) -> np.ndarray:
        predicted = np.empty_like(targets)
        for part in np.unique(parts):
            inside = parts == part
            seen, numbered = np.unique(targets[~inside], return_inverse=True)
            if len(seen) == 1:
                predicted[inside] = seen[0]
            else:
                fitted = MaxEnt(c=10).fit(space[~inside], numbered, seed=0)
                predicted[inside] = seen[winners(fitted.decide(space[inside]))]
        return predicted == targets

    return Trial(
        task, measure, right(vectors), right(bag), float(np.bincount(targets).max() / len(targets))
    )


def judge(trials: list[Trial], level: float, seed: int) -> list[Contest]:
    """Test the vectors against the bag of words, adjusting for the number of trials."""
    tests = [
        ("McNemar's exact", mcnemar_test(trial.vectors, trial.bag_of_words).p_value)
        if trial.vectors.dtype == bool
        else ("permutation", permutation_test(trial.vectors, trial.bag_of_words, seed=seed).p_value)
        for trial in trials
    ]
    return [
        Contest(
            trial.task,
            trial.measure,
            _estimate(trial.vectors, level),
            _estimate(trial.bag_of_words, level),
            trial.chance,
            significance,
        )
        for trial, significance in zip(trials, as_family(tests, level), strict=True)
    ]


def _estimate(outcomes: np.ndarray, level: float) -> Estimate:
    if outcomes.dtype == bool:
        return share(outcomes, level)
    found = mean(outcomes, level)
    return replace(
        found, interval=Interval(max(0.0, found.interval.low), min(1.0, found.interval.high))
    )
