"""What one system relies on."""

from dataclasses import dataclass

from twothumbs.analysis.results.evidence import Estimate, Significance
from twothumbs.analysis.results.explanation import Contribution, Explanation


@dataclass(frozen=True)
class HeatMap:
    """A mistake, explained by the model that made it. Only the largest contributions are kept."""

    id: str
    label: str
    explanation: Explanation
    cut: bool
    """Whether the spans stop before the review does."""


@dataclass(frozen=True)
class Manipulation:
    """The effect of one change to the text, on the held-out reviews that it alters."""

    name: str
    """A short imperative, such as "shuffle the words"."""
    before: Estimate
    after: Estimate
    accuracy_change: Estimate
    accuracy_significance: Significance
    score_change: Estimate
    """Of the true class's lead, so below 0 is for the worse."""
    score_significance: Significance


@dataclass(frozen=True)
class LearningPoint:
    training_documents: int
    accuracy: Estimate


@dataclass(frozen=True)
class SystemAnalysis:
    features: dict[str, list[Contribution]]
    """For each class, what speaks most for it, strongest first."""
    feature_measure: str
    """A sentence that says what the features' values are."""
    heat_maps: list[HeatMap]
    manipulations: list[Manipulation]
    learning_curve: list[LearningPoint]
    notes: list[str]
