"""The systems in order of accuracy, and what the tests allow to be said of them."""

from collections import Counter
from collections.abc import Container

from twothumbs.evaluation.comparison.pairs import Pair
from twothumbs.study.results.results import Results
from twothumbs.wording import quoted


class Ranking:
    def __init__(self, results: Results) -> None:
        systems = results.systems
        self.names = sorted(systems, key=lambda name: -systems[name].accuracy)
        self.top = self.names[0]
        uses = Counter(system.title or name for name, system in systems.items())
        self.titles = {
            name: system.title if system.title and uses[system.title] == 1 else name
            for name, system in systems.items()
        }
        """What to call each system: its title, if that tells it from the others."""
        self._pairs = {frozenset((pair.a, pair.b)): pair for pair in results.comparisons}

    def quoted(self, name: str) -> str:
        return quoted(self.titles[name])

    def first_of(self, names: Container[str]) -> str | None:
        return next((name for name in self.names if name in names), None)

    def pair(self, first: str, second: str) -> Pair:
        return self._pairs[frozenset((first, second))]

    def beats(self, winner: str, loser: str) -> bool:
        """Whether the study's test finds `winner` significantly better."""
        if winner == loser:
            return False
        pair = self.pair(winner, loser)
        return pair.significant and pair.a_leads == (pair.a == winner)

    def mark(self, winner: str, loser: str) -> str:
        """A dagger for a significant win, doubled if it survives Holm's adjustment."""
        if not self.beats(winner, loser):
            return ""
        return "‡" if self.pair(winner, loser).significant_after_holm else "†"
