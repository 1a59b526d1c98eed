"""A verdict with the names and figures that reports print beside it. Nothing is decided here."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from twothumbs.core.wording import joined, quoted
from twothumbs.judging.aspects import AspectScores
from twothumbs.judging.comparison import AcrossCorpora, OnOneTestSet
from twothumbs.judging.metrics import Metric, reported_with
from twothumbs.judging.pairs import Pair, Pairs
from twothumbs.judging.scores import Scores
from twothumbs.judging.verdict import Verdict
from twothumbs.report.formats import Scale, capitalised, confidence
from twothumbs.stats.intervals import Interval
from twothumbs.study.results.results import Results

MOST_NAMED = 3
"""A sentence counts a longer list, and does not spell it out."""
_TEST_NAMES = {"permutation": "permutation", "sign": "sign", "mcnemar": "McNemar"}


class Order:
    """The systems in a verdict's order, with the tests between them."""

    shows_unadjusted = True
    """Whether to say too what would be significant without Holm's adjustment."""

    def __init__(
        self,
        verdict: Verdict,
        pairs: Sequence[Pair],
        test: str,
        level: float,
        titles: Mapping[str, str],
    ) -> None:
        self.verdict, self.pairs, self.level = verdict, pairs, level
        self.names, self.top, self.metric = verdict.ranked, verdict.winner, verdict.decided_by
        self.scale = Scale.of(self.metric)
        self.titles, lookup = titles, Pairs(pairs)
        self.between, self.beats = lookup.between, lookup.beats
        self.rule = f"two-sided {test} test at level {level:g}"
        """What makes a difference significant, wherever a report calls one so."""
        if len(pairs) > 1:
            self.rule += ", with Holm’s adjustment"

    @classmethod
    def across(cls, found: AcrossCorpora) -> "Order":
        titles = {name: name for name in found.scores}
        return Order(found.verdict, found.comparisons, "Wilcoxon", found.level, titles)

    @property
    def interval_heading(self) -> str:
        return f"{confidence(self.level)} interval"

    def quoted(self, name: str) -> str:
        return quoted(self.titles[name])

    def named(self, names: Sequence[str], last: str = "and", most: int = MOST_NAMED) -> str:
        if len(names) > most:
            return f"{len(names)} systems"
        return joined(map(self.quoted, names), last)

    def with_figure(self, name: str) -> str:
        return self.quoted(name)

    def first_of(self, names: Container[str]) -> str | None:
        return next((name for name in self.names if name in names), None)

    def mark(self, winner: str, loser: str) -> str:
        """‡ for a significant win, and † for one that Holm's adjustment takes away."""
        if self.beats(winner, loser, after_holm=True):
            return "‡"
        return "†" if self.shows_unadjusted and self.beats(winner, loser) else ""


class Ranking(Order):
    """The order on one test set, where each system has a score and an interval."""

    def __init__(self, results: Results | OnOneTestSet, *, shows_unadjusted: bool = True) -> None:
        self.shows_unadjusted = shows_unadjusted
        self.systems, self.settings = results.systems, results.significance
        self.groups = results.groups
        titles = {name: getattr(each, "title", None) or name for name, each in self.systems.items()}
        uses = Counter(titles.values())
        distinct = {name: title if uses[title] == 1 else name for name, title in titles.items()}
        test, level = _TEST_NAMES[self.settings.test], self.settings.level
        super().__init__(results.verdict, results.comparisons, test, level, distinct)
        self.heading = capitalised(self.metric.name)
        known = self.systems[self.top].metrics
        self.other_metrics: list[Metric] = [
            each for each in reported_with(self.metric) if each != self.metric and each in known
        ]
        self.aspects: dict[str, AspectScores] = {
            name: found
            for name in self.names
            if (found := getattr(self.systems[name], "aspects", None))
        }
        if self.metric.needs_aspects:  # Accuracy is then mostly that of saying "not mentioned".
            self.other_metrics = []
        self.extreme = "highest" if self.metric.higher_is_better else "lowest"
        self.classifiers = {
            name: each for name in self.names if isinstance(each := self.systems[name], Scores)
        }
        """The systems that named classes, as against giving each item a score."""

    def score(self, name: str) -> float:
        return self.systems[name].score(self.metric)

    def interval(self, name: str) -> Interval:
        return self.systems[name].interval_of(self.metric)

    def with_figure(self, name: str) -> str:
        return f"{self.quoted(name)} ({self.metric.show(self.score(name))})"
