"""All that a study found. Reports are made from this alone, and it is stored as results.json."""

import json
from dataclasses import dataclass, field
from operator import not_
from typing import Any

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import to_jsonable_python

from twothumbs.core.settings import Settings
from twothumbs.core.wording import short_key
from twothumbs.judging.aspects import AspectScores
from twothumbs.judging.cost import Cost
from twothumbs.judging.deployment import TestSetScores
from twothumbs.judging.pairs import Pair
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.protocol.settings import Protocol
from twothumbs.judging.scores import Scores
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.judging.tuning import Tuning
from twothumbs.judging.verdict import Verdict
from twothumbs.study.analysis.audit import Audit
from twothumbs.study.analysis.findings import Analysis, Suspect
from twothumbs.study.analysis.settings import AnalysisSettings
from twothumbs.study.file.tables import ReportSettings
from twothumbs.systems.features.contract import Pretraining
from twothumbs.systems.model.system import Definition, Methods, System

FORMAT = 3


class KindSettings(Settings):
    """A kind's settings as plain data, so that results open where that kind is not known."""

    model_config = ConfigDict(extra="allow")

    kind: str


class SystemSettings(Settings):
    features: KindSettings | None
    classifier: KindSettings
    teacher: KindSettings | None = Field(default=None, exclude_if=not_)


class Ensemble(Settings):
    ensemble: tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """What a system's features, or its classifier, said of itself when the study ran."""

    name: str
    settings: dict[str, Any]
    """With those of an inner table under dotted keys."""
    phrases: dict[str, str]
    """Each setting's value, for a sentence that compares it with another value."""

    def phrase(self, key: str) -> str:
        return self.phrases.get(key, f"the default {short_key(key)}")


def traits_of(system: System) -> dict[str, Any]:
    """The fields of `SystemResult` that hold all that reports need to know of a system's kinds."""
    parts = {}
    for role, kind in system:
        if kind:
            settings = to_jsonable_python(kind.flat_settings())
            parts[role] = Part(kind.name, settings, {key: kind.phrase(key) for key in settings})
    return {
        "settings": SystemSettings.model_validate(system.model_dump(mode="json")),
        "parts": parts,
        "is_baseline": system.classifier.is_baseline,
        "why_not_saved": system.why_not_saved,
        "builds_on": list(system.over.uses) if system.over else [],
    }


@dataclass(frozen=True, kw_only=True)
class CorpusSummary:
    name: str
    fingerprint: str
    documents: int
    labels: dict[str, int]
    """In the classes' order. With two, a positive score means the second."""
    pretokenized: bool
    citation: str | None
    model_written: bool
    options: dict[str, Any]
    """The reading options that the study gave. What reading chose for itself is in the notes."""
    notes: list[str]
    aspects: dict[str, int] = field(default_factory=dict)
    """How many documents mention each."""


@dataclass(frozen=True)
class SeedSpread:
    """The accuracy under each seed. The first is the study's own, which is the one reported."""

    seeds: list[int]
    accuracies: list[float]
    mean: float
    standard_deviation: float


@dataclass(frozen=True, kw_only=True)
class SystemResult(Scores):
    title: str | None
    kind: str
    """That of its features; with none, that of its classifier; or "ensemble"."""
    settings: SystemSettings | Ensemble
    """Every effective setting, after tuning."""
    features: int
    """How many features a fold had, on average."""
    converged: bool
    expected: float | None = None
    """A published accuracy to set beside this one, from 0 to 1."""
    tuning: Tuning | None = None
    doc2vec: Pretraining | None = None
    """How its features were trained on unlabelled text, if they were."""
    seeds: SeedSpread | None = None
    test_sets: dict[str, TestSetScores] = field(default_factory=dict)
    definition: Definition | None = None
    """Unless it is an ensemble."""
    cost: Cost | None = None
    parts: dict[str, Part] = field(default_factory=dict)
    """By role: "features" and "classifier". An ensemble has none."""
    is_baseline: bool = False
    why_not_saved: str | None = None
    """Why it cannot go into a model file, as a clause. An ensemble's members say so for it."""
    builds_on: list[str] = field(default_factory=list)
    """Its teacher, or the stages of its cascade."""
    aspects: AspectScores | None = None
    """With these, the other scores are the overall label's, or with none, the aspects' together."""

    @property
    def is_plain(self) -> bool:
        """Whether it is features and a classifier, and builds on no other system."""
        return bool(self.parts) and not self.builds_on

    @property
    def reviews(self) -> int:
        """How many it was tested on."""
        return self.aspects.reviews if self.aspects else self.total

    @property
    def pretraining(self) -> Pretraining | None:
        """Any kind of features may have one. It is stored under the name of the first that did."""
        return self.doc2vec

    @property
    def members(self) -> tuple[str, ...]:
        """The systems that it blends, if it is an ensemble."""
        return self.settings.ensemble if isinstance(self.settings, Ensemble) else ()


@dataclass(frozen=True, kw_only=True)
class Results:
    format: int = FORMAT
    """That in which the study was run. Reading fills in what a later format adds."""
    title: str
    question: str | None
    signature: str
    command: str
    """The command that reproduces the results."""
    seed: int
    versions: dict[str, str]
    corpus: CorpusSummary
    protocol: Protocol
    own_test_part: bool
    """Whether the systems were tested on the corpus's own test part, and not on folds."""
    grouped: bool
    """Whether whole groups were dealt into the folds."""
    validation_documents: int
    significance: SignificanceSettings
    report: ReportSettings
    analysis_settings: AnalysisSettings
    background_options: dict[str, Any]
    systems: dict[str, SystemResult]
    comparisons: list[Pair]
    test_sets: dict[str, CorpusSummary]
    disclosures: list[str]
    """What a reader must be told beside any figure from this study."""
    notes: list[str]
    """Lesser things that happened on the way."""
    failures: dict[str, str]
    """Each system, or other part of the study, that failed, and why."""
    audit: Audit
    analysis: Analysis | None
    methods: Methods
    verdict: Verdict
    groups: int | None = None
    """How many groups or sets of copies the tests resampled, if not single documents."""
    copies_together: bool = False
    """Whether copies were moved into one fold."""
    own_validation_part: bool = False
    """Whether the corpus's dev part was the validation fold."""

    @property
    def notices(self) -> list[str]:
        """What must go with any table that is shown alone."""
        return [*self.verdict.caveats, *self.disclosures]

    @property
    def mean_gap(self) -> float | None:
        """The mean distance between accuracies and their published figures."""
        gaps = [abs(s.accuracy - s.expected) for s in self.systems.values() if s.expected]
        return sum(gaps) / len(gaps) if gaps else None

    def to_json(self) -> str:
        return json.dumps(TypeAdapter(Results).dump_python(self, mode="json"), indent=1) + "\n"


@dataclass(frozen=True)
class Outcome:
    results: Results
    predictions: dict[str, Predictions]
    test_predictions: dict[str, dict[str, Predictions]]
    """By extra test set, then by system."""
    suspects: list[Suspect] | None = None
    """The labels most likely to be wrong, first. None in the results of format 1."""
    aspect_predictions: dict[str, Predictions] = field(default_factory=dict)
    """By system. An item is one aspect of a review."""
