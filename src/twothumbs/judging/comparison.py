"""Score and test any systems, on one test set or across corpora, and give the verdict."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twothumbs.core.errors import InputError
from twothumbs.judging.caveats import about_balance, about_corpora, about_groups
from twothumbs.judging.metrics import ACCURACY, MEAN, Metric
from twothumbs.judging.metrics.contract import Gap
from twothumbs.judging.pairs import Pair, adjusted, compare_measurements, compare_pairs
from twothumbs.judging.predictions import Measurements, Predictions
from twothumbs.judging.scores import MeanScore, Scores, score_mean, score_system
from twothumbs.judging.significance import SignificanceSettings, signature
from twothumbs.judging.verdict import Verdict, decide, decide_on_ranks
from twothumbs.stats.paired import count_signs
from twothumbs.stats.ranks import friedman_p, mean_ranks, signed_ranks, wilcoxon_p


@dataclass(frozen=True)
class OnOneTestSet:
    systems: Mapping[str, Scores | MeanScore]
    comparisons: list[Pair]
    significance: SignificanceSettings
    signature: str
    verdict: Verdict
    groups: int | None
    """How many groups were resampled, if the items come in groups."""


@dataclass(frozen=True, kw_only=True)
class AcrossCorpora:
    scores: dict[str, dict[str, float]]
    """By system, then by corpus."""
    mean_ranks: dict[str, float]
    friedman_p: float | None
    """None for two systems, which need Wilcoxon's test alone."""
    comparisons: list[Pair]
    """A pair is significant only if Friedman's test is too."""
    level: float
    verdict: Verdict


def judge_predictions(
    systems: Mapping[str, Predictions],
    settings: SignificanceSettings,
    seed: int,
    references: Collection[str] | None = None,
    caveats: Sequence[str] = (),
    strays: Mapping[str, dict[str, int]] | None = None,
    precedence: Sequence[str] = (),
) -> OnOneTestSet:
    """The systems' rows must be paired already.

    Unless they are named, the `references` are the systems that always give the commonest label.
    `strays` has each system's commonest answers that named no class. Of systems with equal
    scores, the one that is earlier in `precedence`, or else in `systems`, ranks higher.
    """
    first = next(iter(systems.values()))
    settings = settings.settled_for(first.labels)
    level, of_aspects = settings.level, settings.decided_by.needs_aspects
    scores = {name: score_system(rows, level, of_aspects) for name, rows in systems.items()}
    scores |= {name: replace(scores[name], strays=said) for name, said in (strays or {}).items()}
    pairs = compare_pairs(systems, settings, seed)
    if references is None:
        references = [name for name, rows in systems.items() if _always_the_commonest(rows)]
    in_order = {name: scores[name] for name in [*precedence, *scores]}
    caveats = [
        *caveats,
        *about_groups(first.groups, settings.level, len(pairs)),
        *about_balance(in_order, settings.decided_by, references),
    ]
    verdict = decide(settings.decided_by, in_order, pairs, references, caveats)
    signed = _sign(zip(first.ids, first.labels, strict=True), first.groups, settings, seed)
    return OnOneTestSet(scores, pairs, settings, signed, verdict, count_groups(first.groups))


def judge_measurements(
    systems: Mapping[str, Measurements], settings: SignificanceSettings, seed: int
) -> OnOneTestSet:
    """The systems' rows must be paired already."""
    first, settings = next(iter(systems.values())), settings.settled(ACCURACY)
    if settings.decided_by is not ACCURACY:
        raise InputError(
            f"{settings.decided_by.name} needs labels and predictions, but these are real-valued "
            "scores, of which the mean is compared. Leave out the metric."
        )
    scores = {name: score_mean(rows, settings.level) for name, rows in systems.items()}
    pairs = compare_measurements(systems, settings, seed)
    caveats = list(about_groups(first.groups, settings.level, len(pairs)))
    verdict = decide(MEAN, scores, pairs, caveats=caveats)
    signed = _sign(first.ids, first.groups, settings, seed)
    return OnOneTestSet(scores, pairs, settings, signed, verdict, count_groups(first.groups))


def judge_corpora(
    scores: Mapping[str, Mapping[str, float]],
    metric: Metric[Any],
    level: float = 0.05,
    references: Collection[str] = (),
) -> AcrossCorpora:
    """Test two or more systems, which each have a score on the same corpora.

    Each corpus counts as one observation, and the best mean rank wins.
    """
    names, corpora = list(scores), list(next(iter(scores.values())))
    table = np.array([[scores[name][corpus] for name in names] for corpus in corpora])
    merits = dict(zip(names, metric.direction * table.T, strict=True))
    overall = friedman_p(table) if len(names) > 2 else None
    differ = (overall or 0) <= level
    tested = [_on_corpora(a, b, merits, metric, level, differ) for a, b in combinations(names, 2)]
    pairs = adjusted(tested, level)
    ranks = dict(zip(names, mean_ranks(metric.direction * table), strict=True))
    ranked = sorted(names, key=lambda name: (name in references, ranks[name], -merits[name].mean()))
    too_few = list(about_corpora(len(corpora), len(names), level))
    # With too few corpora, that no system beats the reference would say nothing of the systems.
    references = () if too_few else references
    return AcrossCorpora(
        scores={name: dict(row) for name, row in scores.items()},
        mean_ranks=ranks,
        friedman_p=overall,
        comparisons=pairs,
        level=level,
        verdict=decide_on_ranks(metric, ranked, pairs, references, too_few, rough=bool(too_few)),
    )


def count_groups(groups: list[str] | None) -> int | None:
    """How many groups there are, or None if every item is alone."""
    count = len(set(groups or ()))
    return count if groups and count < len(groups) else None


def _on_corpora(
    a: str, b: str, merits: Mapping[str, NDArray], metric: Metric[Any], level: float, differ: bool
) -> Pair:
    """`merits` are the scores, turned so that higher is better. `differ` is Friedman's finding."""
    first, second = merits[a], merits[b]
    p, difference = wilcoxon_p(first, second), metric.direction * float((first - second).mean())
    return Pair(
        a=a,
        b=b,
        **count_signs(first, second)._asdict(),
        by_metric={MEAN.key: Gap(difference, None, None)},
        metric=MEAN.key,
        test="wilcoxon",
        p=p,
        finest_p=p,
        holm_p=p,
        a_leads=bool(signed_ranks(first, second).sum() > 0),
        significant=differ and p <= level,
        significant_after_holm=differ and p <= level,
    )


def _always_the_commonest(rows: Predictions) -> bool:
    sizes = Counter(rows.labels)
    constant = len(set(rows.predicted)) == 1 and len(sizes) > 1
    return constant and sizes[rows.predicted[0]] == max(sizes.values())


def _sign(
    items: Iterable[str] | Iterable[tuple[str, str]],
    groups: list[str] | None,
    settings: SignificanceSettings,
    seed: int,
) -> str:
    """Identify the test set, whatever the order of its rows."""
    fingerprint = hashlib.sha256(json.dumps(sorted(items)).encode()).hexdigest()
    return signature(fingerprint, "by-id" + ",grouped" * bool(count_groups(groups)), settings, seed)
