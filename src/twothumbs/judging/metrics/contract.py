"""What a metric owns: its score, interval, paired test, direction, unit and words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed, percent
from twothumbs.stats.intervals import Interval
from twothumbs.tables.labels import class_values

Rows = TypeVar("Rows")
"""One system's results on the test items, with their groups."""


class TestSettings(Protocol):
    """What a metric needs of the `[significance]` table."""

    @property
    def test(self) -> str: ...
    @property
    def level(self) -> float: ...
    @property
    def resamples(self) -> int: ...


@dataclass(frozen=True)
class Gap:
    """One system's score less another's. Across corpora it has no interval and no such `p`."""

    difference: float
    interval: Interval | None
    p: float | None
    """The permutation test's."""


class PairedTest(NamedTuple):
    gap: Gap
    finest_p: float
    """A sampled p is at least 1 / (R + 1). This one can go below that, if the metric has a way."""
    detectable: float | None
    """The smallest true difference that the test would find with 80% power, if it can find any."""


class Metric(ABC, Generic[Rows]):
    key: ClassVar[str]
    """Its name in a study file and in results, which must never change."""
    name: ClassVar[str]
    """For the middle of a sentence."""
    plain: ClassVar[str]
    """A heading for readers who know no statistics."""
    definition: ClassVar[str]
    """A sentence that says what it is."""
    is_common_knowledge: ClassVar[bool] = False
    """Whether a written report can leave that sentence out."""
    interval_method: ClassVar[str]
    """How its intervals are made, as a noun phrase."""
    sources: ClassVar[dict[str, str]] = {}
    """The work to cite, by what it was used for."""

    higher_is_better: ClassVar[bool] = True
    unit: ClassVar[Literal["points", "classes", ""]] = ""
    """Of a difference. A metric in points is a share, and is printed as a percentage."""
    rough_width: ClassVar[float] = float("inf")
    """An interval wider than this, as from a hundred reviews, leaves most questions open."""
    tests: ClassVar[tuple[str, ...]] = ("permutation",)
    """The values of `significance.test` that can compare it."""
    needs_numbers: ClassVar[bool] = False
    """Whether the classes must be numbers."""
    needs_aspects: ClassVar[bool] = False
    """Whether each item must be one aspect of a review."""

    @abstractmethod
    def score(self, rows: Rows) -> float: ...

    @abstractmethod
    def interval(self, rows: Rows, level: float) -> Interval: ...

    @abstractmethod
    def compare(self, a: Rows, b: Rows, settings: TestSettings, seed: int) -> PairedTest:
        """Test two systems on the same items, taking each group or set of copies as one unit."""

    def step(self, rows: Rows) -> float:
        """About how far the score falls with one more bad answer, times the number of items."""
        return 1

    def margin(self, given: float | None) -> float | None:
        """On its own scale, from one in the unit in which it is printed. By default, a point."""
        return (1 if given is None else given) / 100 if self.is_share else given

    @property
    def direction(self) -> int:
        """Multiplied by this, a better score is a higher one."""
        return 1 if self.higher_is_better else -1

    @property
    def is_share(self) -> bool:
        return self.unit == "points"

    @property
    def decimals(self) -> int:
        return 1 if self.is_share else 3

    def show(self, score: float) -> str:
        return percent(score) if self.is_share else f"{score:z.{self.decimals}f}".replace("-", "−")

    @property
    def stored_as(self) -> str:
        """The key of its score in JSON."""
        return self.key.replace("-", "_")

    @property
    def prefix(self) -> str:
        """What the keys of its interval, difference and p start with in JSON."""
        return f"{self.stored_as}_"

    def check_classes(self, classes: Sequence[str]) -> None:
        if self.needs_numbers and class_values(classes) is None:
            words = [name for name in classes if class_values([name]) is None]
            raise InputError(
                f'The metric "{self.key}" needs classes that are numbers, such as 1 to 5, but '
                f"these include {listed(words, 3)}. Give each class a number, or choose another "
                "metric."
            )

    def __str__(self) -> str:
        return self.key
