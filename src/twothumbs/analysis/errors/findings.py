"""Where the systems go wrong."""

from dataclasses import dataclass

from twothumbs.analysis.evidence import Estimate, Review, Significance


@dataclass(frozen=True)
class Answer:
    predicted: str
    """Empty if it named no class."""
    score: float | None
    stray: str = ""
    """What it said, if that names no class."""


@dataclass(frozen=True)
class Case:
    """A review, and what the systems concerned said of it."""

    review: Review
    verdicts: dict[str, Answer]


@dataclass(frozen=True)
class Disagreement:
    a: str
    b: str
    documents: int
    """On how many their predictions differ."""
    only_a_right: int
    only_b_right: int
    examples: list[Case]
    """Those on which both were surest."""


@dataclass(frozen=True)
class Slice:
    """One system's accuracy on some of the documents, tested against that on the rest."""

    aspect: str
    """Such as "length" or "topic", or `column "genre"`. An aspect's slices are listed together."""
    name: str
    accuracy: Estimate
    rest: Estimate
    significance: Significance


@dataclass(frozen=True)
class CoveragePoint:
    """The accuracy on the share of documents on which the system is surest."""

    coverage: float
    accuracy: Estimate


@dataclass(frozen=True)
class CalibrationBin:
    probability: float
    """The mean probability that the system gave its predictions of being right."""
    accuracy: Estimate


@dataclass(frozen=True)
class Confidence:
    coverage: list[CoveragePoint]
    calibration: list[CalibrationBin]
    calibration_error: float | None
    """The mean gap between probability and accuracy. None, with no bins, if too few documents."""


@dataclass(frozen=True)
class ErrorAnalysis:
    documents: int
    """How many have held-out predictions."""
    mistakes: dict[str, list[Case]]
    """For every system, its most confident mistakes, worst first."""
    constant: list[str]
    """The systems that always give one answer, if others do not."""
    all_wrong: int
    """How many documents every other system gets wrong."""
    all_wrong_examples: list[Case]
    disagreements: list[Disagreement]
    """This and what follows cover the systems in focus, the top one first."""
    slices: dict[str, list[Slice]]
    confidence: dict[str, Confidence]
    notes: list[str]
