"""All that a study found. Reports are made from this alone, and it is stored as results.json."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from twothumbs.analysis.audit.audit import Audit
from twothumbs.analysis.findings import Analysis
from twothumbs.analysis.settings import AnalysisSettings
from twothumbs.errors import InputError
from twothumbs.evaluation.comparison.pairs import Pair, SignificanceSettings
from twothumbs.evaluation.deployment import TestSetScores
from twothumbs.evaluation.metrics import Scores
from twothumbs.evaluation.predictions import Predictions
from twothumbs.evaluation.protocol.plan import Protocol
from twothumbs.evaluation.tuning import Tuning
from twothumbs.model.system import System
from twothumbs.settings import Settings
from twothumbs.study.file.tables import ReportSettings

FORMAT = 1


class Ensemble(Settings):
    ensemble: tuple[str, ...]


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


@dataclass(frozen=True, kw_only=True)
class Doc2VecSummary:
    background: str | None
    """Its name, or None for the corpus's own texts."""
    citation: str | None
    documents: int
    """How many it was trained on."""
    dropped: int
    """How many were left out of the background for being evaluated texts."""
    evaluated_included: int
    """How many evaluated texts stayed in it, without their labels."""
    losses: list[float]
    unknown_token_rate: float
    zero_vectors: int
    notes: list[str]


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
    kind: Literal["ngrams", "doc2vec", "ensemble"]
    settings: System | Ensemble
    """Every effective setting, after tuning."""
    features: int
    """How many features a fold had, on average."""
    converged: bool
    expected: float | None = None
    """A published accuracy to set beside this one, from 0 to 1."""
    tuning: Tuning | None = None
    doc2vec: Doc2VecSummary | None = None
    seeds: SeedSpread | None = None
    test_sets: dict[str, TestSetScores] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Results:
    format: int = FORMAT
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
    background_options: dict[str, str]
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


def read_results(path: Path) -> Results:
    try:
        values = json.loads(path.read_bytes())
        version = values["format"]
        if version <= FORMAT:
            return TypeAdapter(Results).validate_python(values)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read ({error.strerror}). Name a folder that `twothumbs run` wrote."
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = " ".join(str(error).splitlines()[:2])
        raise InputError(
            f"{path}: damaged, or not a study's results ({cause}). Run the study again."
        ) from error
    raise InputError(
        f"{path}: written by a newer twothumbs, in format {version}; this one reads up to "
        f"format {FORMAT}. Upgrade twothumbs."
    )
