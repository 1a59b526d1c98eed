"""Bundle the pairs of systems that differ in one setting, and in nothing else."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

from twothumbs.report.definitions import describe, learners
from twothumbs.report.formats import joined
from twothumbs.report.ranking import Ranking
from twothumbs.study.results import Results


@dataclass(frozen=True)
class Tally:
    """How one value fared against another. Only significant differences are wins or losses."""

    among: str
    """What the pairs have in common, such as "SVM", or nothing."""
    pairs: int
    wins: int
    losses: int
    mean_difference: float


@dataclass(frozen=True)
class Trend:
    first: str
    """The value with more wins."""
    second: str
    overall: Tally
    parts: list[Tally]


def find_trends(results: Results, ranking: Ranking) -> list[Trend]:
    """List the trends, the most decisive first."""
    values = {name: system.model_dump() for name, system in learners(results).items()}
    matches: dict[tuple[str, ...], list[tuple[str, str, str]]] = defaultdict(list)
    for a, b in combinations(values, 2):
        keys = _differences(values[a], values[b])
        if len(keys) == 1:
            part, key = keys[0]
            sides = sorted((describe(f"{part}.{key}", values[n][part][key]), n) for n in (a, b))
            phrases, (first, second) = zip(*sides, strict=True)
            matches[key, *phrases].append((_family(values[a], part, key), first, second))

    def tally(among: str, pairs: list[tuple[str, str, str]]) -> Tally:
        scores = results.systems
        return Tally(
            among,
            len(pairs),
            wins=sum(ranking.beats(a, b) for _, a, b in pairs),
            losses=sum(ranking.beats(b, a) for _, a, b in pairs),
            mean_difference=fmean(scores[a].accuracy - scores[b].accuracy for _, a, b in pairs),
        )

    trends = []
    for (key, first, second), pairs in matches.items():
        if key == "kind" and len(pairs) == 1:
            continue  # That is a contest between two systems, which is reported anyway.
        whole = tally("", pairs)
        if (whole.wins, whole.mean_difference) < (whole.losses, 0):
            first, second, pairs = second, first, [(family, b, a) for family, a, b in pairs]
        families = dict.fromkeys(family for family, _, _ in pairs)
        parts = [tally(each, [pair for pair in pairs if pair[0] == each]) for each in families]
        whole = tally("", pairs)
        if not all(part.among and part.pairs > 1 for part in parts):
            parts = [whole]
        trends.append(Trend(first, second, whole, sorted(parts, key=lambda part: -part.wins)))
    return sorted(trends, key=lambda trend: (-trend.overall.wins, trend.overall.losses))


def outcome(trend: Trend) -> str:
    """Put a trend that has wins as a clause: "presence beat frequency in 6 of 6 SVM pairs"."""
    first, second = trend.first, trend.second
    if trend.overall.pairs == 1:
        return f"{first} beat {second} in the only pair"
    wins = joined(f"{p.wins or 'none'} of {p.pairs} {_pairs(p, p.pairs)}" for p in trend.parts)
    losses = [f"{part.losses} {_pairs(part, part.losses)}" for part in trend.parts if part.losses]
    return f"{first} beat {second} in {wins}" + (f", but lost {joined(losses)}" if losses else "")


def _pairs(part: Tally, count: int) -> str:
    return f"{part.among} {'pair' if count == 1 else 'pairs'}".strip()


def _differences(a: dict[str, Any], b: dict[str, Any]) -> list[tuple[str, str]]:
    """Two kinds of features, or of classifier, have unlike settings and count as one difference."""
    return [
        (part, key)
        for part in a
        for key in (a[part] if a[part]["kind"] == b[part]["kind"] else ["kind"])
        if a[part][key] != b[part][key]
    ]


def _family(values: dict[str, Any], part: str, key: str) -> str:
    if (part, key) == ("classifier", "kind"):
        return describe("features.weight", values["features"].get("weight", ""))
    return describe("classifier.kind", values["classifier"]["kind"])
