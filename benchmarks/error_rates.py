"""How often each printed test errs, and each interval covers, on data whose truth is known.

    python benchmarks/error_rates.py [RUNS] [EXPERIMENT...]

An experiment is named as its function is, such as aspects.
Everything is measured through the functions that studies and `compare` call.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from twothumbs.judging.comparison import judge_corpora
from twothumbs.judging.margin import gate
from twothumbs.judging.metrics import ACCURACY, METRICS, PAIR_F1
from twothumbs.judging.pairs import compare_measurements, compare_pairs
from twothumbs.judging.predictions import Measurements, Predictions, coded
from twothumbs.judging.scores import score_mean, score_system
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.stats.groups import fisher_p
from twothumbs.stats.links import link_interval, link_test
from twothumbs.study.analysis.space.probes import neighbour_links

LEVEL = 0.05
DEFAULTS = SignificanceSettings()
QUICK = SignificanceSettings(resamples=499)
"""For classifiers, whose test of macro-F1 is slow. So few draws move a level by about a point."""
GAIN = 0.3
"""The power is that against a system which makes this share fewer mistakes."""


@dataclass(frozen=True)
class World:
    """How a test set arises. Each shared part is a share of the variance of a hidden normal."""

    groups: int
    mean_size: float = 1
    shared: float = 0
    """Of what decides a label or a mistake, how much a group has in common. Copies have it all."""
    minority: float = 0.5
    misses: tuple[float, float] = (0.2, 0.2)
    """The first system's error rate on the commoner class, and on the rarer."""
    told: bool = True
    """Whether the tests are told of the groups."""

    def draw_groups(self, random):
        """Sizes are geometric: most groups are small, and a few are several times the mean."""
        return np.repeat(np.arange(self.groups), random.geometric(1 / self.mean_size, self.groups))

    def normal(self, random, groups):
        own, common = random.normal(size=len(groups)), random.normal(size=self.groups)[groups]
        return np.sqrt(1 - self.shared) * own + np.sqrt(self.shared) * common

    def labels(self, random, groups):
        return (self.normal(random, groups) < ndtri(self.minority)).astype(int)

    def names(self, groups):
        return list(map(str, groups)) if self.told else None

    def scores(self, misses):
        """The accuracy and macro-F1 of a system with these error rates, on endless data."""
        shares = np.array([1 - self.minority, self.minority])
        hits, wrong = shares * (1 - np.array(misses)), shares @ misses
        return 1 - wrong, np.mean(2 * hits / (2 * hits + wrong))


RARE = {"minority": 0.05, "misses": (0.03, 0.6)}
WORLDS = {
    "independent": World(1000),
    "grouped": World(50, 20, 0.3),
    "12 groups": World(12, 80, 0.3),
    "copied": World(500, 2, 1),
    "unbalanced": World(1000, **RARE),
    "unbalanced, grouped": World(50, 20, 0.3, **RARE),
    "grouped, not told": World(50, 20, 0.3, told=False),
}


@cache
def trading(world, metric):
    """Error rates that give the first system's score by another balance between the classes."""
    common = world.misses[0] * (0.75 if metric == 0 else 1.5)

    def gap(rare):
        return world.scores((common, rare))[metric] - world.scores(world.misses)[metric]

    return common, brentq(gap, 0, 1)


def classifiers(world, random):
    groups = world.draw_groups(random)
    labels, hard = world.labels(random, groups), world.normal(random, groups)
    ids, truth = list(map(str, range(len(groups)))), list(map(str, labels))

    def system(misses):
        luck = (hard + world.normal(random, groups)) / np.sqrt(2)
        predicted = labels ^ (luck < ndtri(np.array(misses))[labels])
        return Predictions(ids, None, truth, list(map(str, predicted)), None, world.names(groups))

    def against(misses):
        return compare_pairs({"other": system(misses), "first": first}, QUICK, seed=0)[0]

    first, fewer = system(world.misses), tuple((1 - GAIN) * rate for rate in world.misses)
    same, better = against(world.misses), against(fewer)
    yield rejections("permutation", same.permutation_p, better.permutation_p)
    yield rejections("McNemar", same.mcnemar_p, better.mcnemar_p)
    yield rejections("sign", same.sign_p, better.sign_p)
    yield rejections("macro-F1", same.macro_f1_p, better.macro_f1_p)
    yield rejections("permutation, other balance", against(trading(world, 0)).permutation_p)
    yield rejections("macro-F1, other balance", against(trading(world, 1)).macro_f1_p)
    scores, truths = score_system(first), world.scores(world.misses)
    gains = np.subtract(world.scores(fewer), truths)
    yield coverage("accuracy", scores.interval, truths[0])
    yield coverage("macro-F1", scores.macro_f1_interval, truths[1])
    yield coverage("difference in accuracy", better.interval, gains[0])
    yield coverage("difference in macro-F1", better.macro_f1_interval, gains[1])
    members = world.normal(random, groups) < ndtri(0.25)
    worse = np.where(members, system(np.minimum(1, 1.5 * np.array(world.misses))).correct, 0)
    outcomes = first.correct, np.where(members, worse, first.correct).astype(bool)
    if members.any():
        yield rejections("slice", *(fisher_p(each, members, first.groups) for each in outcomes))


def stars(world, quality):
    """Five classes. In an unbalanced world, most reviews have five stars."""
    shares = [0.2, 0.4, 0.6, 0.8] if world.minority == 0.5 else [0.03, 0.06, 0.12, 0.3]
    return 1 + np.searchsorted(ndtri(shares), quality)


def rater(world, quality, error, silence, noise, unanswered):
    """A system's stars, given hidden normals for each review. 0 is no answer."""
    return np.where(ndtr(silence) < unanswered, 0, stars(world, quality + noise * error))


RATER, BETTER_RATER = (0.5, 0.01), (0.4, 0.01)
"""The noise in a system's view of a review, and the share of reviews that it leaves unanswered."""


@cache
def true_score(world, key, noise, unanswered):
    """On a million reviews. Both metrics are worked out here from their definitions."""
    hidden = np.random.default_rng(1).normal(size=(3, 1_000_000))
    truth, said = stars(world, hidden[0]), rater(world, *hidden, noise, unanswered)
    said = np.where(said, said, np.where(truth >= 3, 1, 5))
    if key == "mae":
        return np.abs(truth - said).mean()
    by_chance = truth.var() + said.var() + (truth.mean() - said.mean()) ** 2
    return 1 - np.square(truth - said).mean() / by_chance


@cache
def trading_rater(world, key):
    """One that gets the first system's score with rougher answers, but leaves none out."""
    target = true_score(world, key, *RATER)
    return brentq(lambda noise: true_score(world, key, noise, 0) - target, 0.5, 1, xtol=1e-3), 0


def ratings(world, random):
    groups = world.draw_groups(random)
    quality, hard = world.normal(random, groups), world.normal(random, groups)
    ids, truth = list(map(str, range(len(groups)))), list(map(str, stars(world, quality)))

    def system(traits):
        error = (hard + world.normal(random, groups)) / np.sqrt(2)
        said = rater(world, quality, error, world.normal(random, groups), *traits)
        answers = [str(each or "") for each in said]
        return Predictions(ids, None, truth, answers, None, world.names(groups))

    first, same, better = map(system, (RATER, RATER, BETTER_RATER))
    for metric in (METRICS["mae"], METRICS["kappa"]):
        own, *others = coded(first, same, better, system(trading_rater(world, metric.key)))
        equal, ahead, trading = (metric.compare(each, own, QUICK, 0).gap for each in others)
        score, gain = (true_score(world, metric.key, *each) for each in (RATER, BETTER_RATER))
        yield rejections(metric.name, equal.p, ahead.p)
        yield rejections(f"{metric.name}, other balance", trading.p)
        yield coverage(metric.name, metric.interval(own, LEVEL), score)
        yield coverage(f"difference in {metric.name}", ahead.interval, gain - score)


def aspects(world, random):
    """Six aspects a review. A system that misreads a review tends to get several of them wrong."""
    reviews = world.draw_groups(random)
    units, shape = np.repeat(reviews, 6), (len(reviews), 6)
    mentioned = min(world.minority, 0.3)
    truth = random.choice(3, shape, p=[1 - mentioned, mentioned / 2, mentioned / 2])
    names, ids = np.array(["none", "neg", "pos"]), list(map(str, range(units.size)))
    groups = list(map(str, units if world.told else np.arange(units.size)))

    def system(miss, alarm):
        luck = (world.normal(random, reviews)[:, None] + random.normal(size=shape)) / np.sqrt(2)
        wrong = luck < ndtri(np.where(truth, miss, alarm))
        said = np.where(wrong, np.where(truth, 0, 1), truth)
        return Predictions(
            ids, None, *(names[a.ravel()].tolist() for a in (truth, said)), None, groups
        )

    def score(miss, alarm):
        return 2 * (1 - miss) / (2 - miss + alarm * (1 - mentioned) / mentioned)

    alarm = 0.2 * mentioned / (1 - mentioned)
    rates = (0.2, alarm), (0.2, alarm), (0.2 * (1 - GAIN), alarm * (1 - GAIN)), (0.3, alarm / 4)
    first, *others = coded(*(system(*each) for each in rates))
    same, ahead, trading = (PAIR_F1.compare(each, first, QUICK, 0).gap for each in others)
    yield rejections("pair-F1", same.p, ahead.p)
    yield rejections("pair-F1, other balance", trading.p)
    yield coverage("pair-F1", PAIR_F1.interval(first, LEVEL), score(*rates[0]))
    yield coverage("difference in pair-F1", ahead.interval, score(*rates[2]) - score(*rates[0]))


def gates(world, random):
    """The new system is worse by exactly the margin. It differs in both ways, or only loses."""
    groups = world.draw_groups(random)
    labels, hard = world.labels(random, groups), world.normal(random, groups)
    ids, truth = list(map(str, range(len(groups)))), list(map(str, labels))
    lucks = [(hard + world.normal(random, groups)) / np.sqrt(2) for _ in range(2)]
    more = tuple(rate + 0.02 for rate in world.misses)

    def system(misses, luck):
        predicted = labels ^ (luck < ndtri(np.array(misses))[labels])
        return Predictions(ids, None, truth, list(map(str, predicted)), None, world.names(groups))

    margins = np.subtract(world.scores(world.misses), world.scores(more))
    for way, luck in zip(["only loses", "differs"], lucks, strict=True):
        systems = {"new": system(more, luck), "old": system(world.misses, lucks[0])}
        for metric, margin in zip(["accuracy", "macro-f1"], margins, strict=True):
            (pair,) = compare_pairs(systems, SignificanceSettings(metric=metric, resamples=1), 0)
            yield rejections(f"gate, {metric}, {way}", 1 - gate(pair, margin, LEVEL).passed)
    yield coverage("the gate's gain", pair.lead_interval, -margin)


def real_scores(world, random):
    groups = world.draw_groups(random)
    ids, hard = list(map(str, range(len(groups)))), world.normal(random, groups)

    def system(gain):
        # The square of a uniform number: skewed, with a mean of a third.
        values = ndtr((hard + world.normal(random, groups)) / np.sqrt(2)) ** 2 + gain
        return Measurements(ids, values.tolist(), world.names(groups))

    first = system(0)
    same, better = (
        compare_measurements({"other": system(gain), "first": first}, DEFAULTS, seed=0)[0]
        for gain in (0, 0.04)
    )
    yield rejections("permutation, real scores", same.permutation_p, better.permutation_p)
    yield rejections("sign, real scores", same.sign_p, better.sign_p)
    yield coverage("mean score", score_mean(first).interval, 1 / 3)
    yield coverage("difference of means", better.interval, 0.04)


def neighbours(world, random):
    """Two spaces of vectors. With no signal, two reviews agree in label by chance alone."""
    # Every two reviews are compared, so this test set is half the size.
    halved = "groups" if world.groups > 100 else "mean_size"
    world = replace(world, **{halved: getattr(world, halved) // 2})
    groups = world.draw_groups(random)
    labels = world.labels(random, groups)

    def links(signal):
        vectors = np.column_stack([world.normal(random, groups) for _ in range(12)])
        vectors = vectors.astype(np.float32)
        vectors[:, 0] += signal * (2 * labels - 1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return neighbour_links(vectors, labels, groups if world.told else None)

    blind, telling = links(0), links(0.7)
    yield rejections("label agreement", link_test(blind, links(0)), link_test(blind, telling))
    yield rejections("label agreement, both telling", link_test(telling, links(0.7)))
    chance = world.minority**2 + (1 - world.minority) ** 2
    yield coverage("label agreement", link_interval(blind), chance)


def across_corpora(corpora, random):
    """The better system gains one and a half standard deviations of a score."""
    for systems in (2, 4):
        same, better = (
            judge_corpora(
                {
                    str(n): dict(enumerate(random.normal(gain * (n == 0), 1, corpora)))
                    for n in range(systems)
                },
                ACCURACY,
            )
            for gain in (0, 1.5)
        )
        least = [min(pair.holm_p for pair in each.comparisons) for each in (same, better)]
        yield rejections(f"Wilcoxon with Holm, {systems} systems", *least)
        if systems > 2:
            yield rejections(f"Friedman, {systems} systems", same.friedman_p, better.friedman_p)


def rejections(name, p_if_same, p_if_better=None):
    return ("test", name), (
        p_if_same <= LEVEL,
        np.nan if p_if_better is None else p_if_better <= LEVEL,
    )


def coverage(name, found, truth):
    return ("interval", name), (found.low <= truth <= found.high, found.high - found.low)


def simulate(experiments, world, runs, seed=0):
    """For each test, its false positives and power. For each interval, its coverage and width."""
    outcomes = defaultdict(list)
    for experiment in experiments:
        random = np.random.default_rng(seed)
        for _ in range(runs):
            for key, outcome in experiment(world, random):
                outcomes[key].append(outcome)
    return {key: 100 * np.mean(each, axis=0) for key, each in outcomes.items()}


def show(heading, kind, columns):
    print(f"\n| {heading} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for key in (key for key in next(iter(columns.values())) if key[0] == kind):
        cells = (
            f"{a:.1f} ({b:.0f})".removesuffix(" (nan)")
            for a, b in (c[key] for c in columns.values())
        )
        print(f"| {key[1]} | {' | '.join(cells)} |")


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    experiments = [classifiers, ratings, aspects, gates, real_scores, neighbours]
    experiments = [each for each in experiments if each.__name__ in sys.argv[2:]] or experiments
    found = {name: simulate(experiments, world, runs) for name, world in WORLDS.items()}
    show("False positives (power), %", "test", found)
    show("Coverage (width), %", "interval", found)
    if not sys.argv[2:]:
        across = {f"{n} corpora": simulate([across_corpora], n, runs) for n in (6, 10, 20)}
        show("False positives (power), %", "test", across)
