"""The whole analysis of a study."""

from dataclasses import dataclass

from twothumbs.analysis.errors.findings import ErrorAnalysis
from twothumbs.analysis.explain.findings import SystemAnalysis
from twothumbs.analysis.space.findings import SpaceAnalysis


@dataclass(frozen=True)
class Analysis:
    errors: ErrorAnalysis | None
    systems: dict[str, SystemAnalysis]
    spaces: dict[str, SpaceAnalysis]
    notes: list[str]
