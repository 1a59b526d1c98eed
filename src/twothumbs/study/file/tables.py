"""The tables of a study file, as they are written."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from twothumbs.core.settings import Settings
from twothumbs.tables.options import CorpusSettings, NameOrNumber

Seed = Annotated[int, Field(ge=0, lt=2**32)]
Published = Annotated[float, Field(gt=0, le=100)]


class Heading(Settings):
    """The keys above the first table."""

    format: Literal[1] = 1
    title: str = "Which classifier is better?"
    question: str | None = None
    seed: Seed = 0


class _Recipe(Settings):
    """Features and classifier are checked once `vary` and `tune` have been applied to them."""

    features: dict[str, Any] | None = None
    classifier: dict[str, Any] = Field(default_factory=dict)
    tune: list[dict[str, Any]] = Field(default_factory=list)
    seeds: tuple[Seed, ...] = ()

    @field_validator("tune", mode="before")
    @classmethod
    def _list_one_grid(cls, tune: Any) -> Any:
        return [tune] if isinstance(tune, dict) else tune


class SystemTable(_Recipe):
    """A `[systems.NAME]` table."""

    title: str | None = None
    ensemble: tuple[str, ...] | None = None
    cascade: tuple[str, ...] | None = None
    passed: float | None = None
    teacher: str | None = None
    unlabelled: str | None = None
    expected: Published | None = None
    optional: bool = False
    """Whether the study goes on without it, where it needs an extra that is not installed."""


class GridTable(_Recipe):
    """A `[[grid]]` table: a system for each combination of the values in `vary`."""

    name: str = ""
    vary: dict[str, Any]
    expected: dict[str, Published] = Field(default_factory=dict)


class TestSet(CorpusSettings):
    """A `[test_sets.NAME]` table: labelled reviews from elsewhere."""

    map: dict[NameOrNumber, NameOrNumber] = Field(default_factory=dict)


class ReplicatedWork(Settings):
    """The `[report.replicates]` table. Its figures are the systems' `expected`."""

    citation: str
    """As it stands in a sentence, such as "Pang and Lee (2004)"."""
    reference: str | None = None
    documents: int | None = Field(default=None, ge=1)
    folds: int | None = Field(default=None, ge=2)
    note: str | None = None
    """What else a reader should know of it, in a sentence."""
    headline: tuple[str, ...] = ()
    """The systems whose figures the text sets beside theirs."""


class ReportSettings(Settings):
    """The `[report]` table. The four paragraphs are the author's own, and count towards `words`."""

    words: int = Field(default=1000, ge=300, le=10_000)
    author: str | None = None
    code: str | None = None
    introduction: str | None = None
    method: str | None = None
    analysis: str | None = None
    conclusion: str | None = None
    replicates: ReplicatedWork | None = None
