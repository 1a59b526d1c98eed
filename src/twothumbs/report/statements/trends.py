"""Bundle the pairs of systems that differ in one setting, and in nothing else."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from statistics import fmean
from typing import Any, NamedTuple

from twothumbs.core.wording import joined, short_key
from twothumbs.report.formats import capitalised
from twothumbs.report.ranking import MOST_NAMED, Ranking
from twothumbs.report.statements.parts import Need, Sentence
from twothumbs.study.results.results import Results, SystemResult

_MOST_TRENDS = 8

_Settings = dict[str, dict[str, object]]
"""Those of a system's features and of its classifier."""


class Match(NamedTuple):
    """Two systems that differ in one setting."""

    family: str
    first: str
    second: str


@dataclass(frozen=True)
class WinCount:
    """How one value fared against another. Only significant differences are wins or losses."""

    among: str
    """What the pairs have in common, such as "SVM", or nothing."""
    pairs: int
    wins: int
    losses: int
    mean_difference: float
    unadjusted: tuple[int, int]
    """The wins and losses that there would be without Holm's adjustment."""


@dataclass(frozen=True)
class Trend:
    key: str
    """The setting."""
    first: str
    """The value with more wins."""
    second: str
    overall: WinCount
    parts: list[WinCount]


def state_trends(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    trends = find_trends(results, ranking)
    clauses = [_outcome(trend) for trend in trends if trend.overall.wins][:_MOST_TRENDS]
    if level := _contrasts([trend for trend in trends if not trend.overall.wins]):
        if len(level) > _MOST_TRENDS:
            level = [*level[:MOST_NAMED], f"for {len(level) - MOST_NAMED} other changes"]
        listing = f"{'; '.join(level[:-1])}; or {level[-1]}" if level[2:] else joined(level, "or")
        clauses.append(f"no difference was significant {listing}")
    for place, clause in enumerate(clauses):
        if place == 0:
            text = f"Between systems that differ in one setting, {clause}."
            yield Sentence(text, Need.HIGH, "trends", opens=True)
        else:
            need = Need.HIGH if place < MOST_NAMED + 1 else Need.MEDIUM
            yield Sentence(f"{capitalised(clause)}.", need, follows=True)


def _contrasts(trends: list[Trend]) -> list[str]:
    """Name each. Those of one setting go together, if they are all the pairs of its values."""
    by_key = defaultdict(list)
    for trend in trends:
        by_key[trend.key].append(trend)
    named = []
    for own in by_key.values():
        values = sorted(dict.fromkeys(v for t in own for v in (t.first, t.second)), key=len)
        if 1 < len(own) == comb(len(values), 2):
            named.append(f"among {joined(values)}")
        else:
            named += [f"for {trend.first} against {trend.second}" for trend in own]
    return named


def find_trends(results: Results, ranking: Ranking) -> list[Trend]:
    """List the trends, the most decisive first."""

    def count(among: str, pairs: list[Match]) -> WinCount:
        return WinCount(
            among,
            len(pairs),
            wins=sum(ranking.beats(a, b, after_holm=True) for _, a, b in pairs),
            losses=sum(ranking.beats(b, a, after_holm=True) for _, a, b in pairs),
            mean_difference=fmean(ranking.score(a) - ranking.score(b) for _, a, b in pairs),
            unadjusted=(
                sum(ranking.beats(a, b) for _, a, b in pairs),
                sum(ranking.beats(b, a) for _, a, b in pairs),
            ),
        )

    trends = []
    for (key, first, second), pairs in _matches(results).items():
        if key == "kind" and len(pairs) == 1:
            continue  # That is a contest between two systems, which is reported anyway.
        whole = count("", pairs)
        lead = whole.mean_difference * ranking.metric.direction
        if (whole.wins, lead) < (whole.losses, 0):
            first, second, pairs = second, first, [Match(family, b, a) for family, a, b in pairs]
        families = dict.fromkeys(family for family, _, _ in pairs)
        parts = [count(each, [pair for pair in pairs if pair.family == each]) for each in families]
        whole = count("", pairs)
        if not all(part.among and part.pairs > 1 for part in parts):
            parts = [whole]
        trends.append(Trend(key, first, second, whole, sorted(parts, key=lambda p: -p.wins)))
    return sorted(trends, key=lambda trend: (-trend.overall.wins, trend.overall.losses))


def _outcome(trend: Trend) -> str:
    """Put a trend that has wins as a clause: "presence beat frequency in 6 of 6 SVM pairs"."""
    first, second = trend.first, trend.second
    if trend.overall.pairs == 1:
        return f"{first} beat {second} in the only pair"
    wins = joined(f"{p.wins or 'none'} of {p.pairs} {_pairs(p, p.pairs)}" for p in trend.parts)
    losses = [f"{part.losses} {_pairs(part, part.losses)}" for part in trend.parts if part.losses]
    return f"{first} beat {second} in {wins}" + (f", but lost {joined(losses)}" if losses else "")


def _pairs(part: WinCount, count: int) -> str:
    return f"{part.among} {'pair' if count == 1 else 'pairs'}".strip()


def _matches(results: Results) -> dict[tuple[str, ...], list[Match]]:
    """Group the matched pairs by their key and by the words for its two values."""
    systems = {name: s for name, s in results.systems.items() if s.is_plain and not s.is_baseline}
    values = {
        name: {role: part.settings for role, part in system.parts.items()}
        for name, system in systems.items()
    }
    matches: dict[tuple[str, ...], list[Match]] = defaultdict(list)
    for a, b in combinations(values, 2):
        keys = _differences(values[a], values[b])
        if len(keys) != 1 or keys == [("features", "kind")]:
            continue
        role, key = keys[0]
        sides: dict[str, Any] = {name: values[name][role].get(key) for name in (a, b)}
        everywhere = {repr(each.get(role, {}).get(key)) for each in values.values()} - {"None"}
        if len(everywhere) > 2 and all(type(value) in (int, float) for value in sides.values()):
            first, second = sorted(sides, key=sides.__getitem__)
            phrases = [f"a lower {short_key(key)}", f"a higher {short_key(key)}"]
        else:
            said = {name: systems[name].parts[role].phrase(key) for name in sides}
            first, second = sorted(said, key=said.__getitem__)
            phrases = [said[first], said[second]]
        matches[key, *phrases].append(Match(_family(systems[a], role, key), first, second))
    return matches


def _differences(a: _Settings, b: _Settings) -> list[tuple[str, str]]:
    """Where the kinds differ, so that the other settings are unlike, name the kind alone."""
    differences = []
    for role in a | b:
        first, second = a.get(role, {}), b.get(role, {})
        keys = first | second if first.get("kind") == second.get("kind") else ["kind"]
        differences += [(role, key) for key in keys if first.get(key) != second.get(key)]
    return differences


def _family(system: SystemResult, role: str, key: str) -> str:
    if (role, key) != ("classifier", "kind"):
        return system.parts["classifier"].name
    features = system.parts.get("features")
    return features.phrases.get("weight", "") if features else ""
