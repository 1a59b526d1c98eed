"""The whole analysis of a study."""

from dataclasses import dataclass

from twothumbs.analysis.results.errors import ErrorAnalysis
from twothumbs.analysis.results.space import SpaceAnalysis
from twothumbs.analysis.results.system import SystemAnalysis


@dataclass(frozen=True)
class Analysis:
    errors: ErrorAnalysis | None
    systems: dict[str, SystemAnalysis]
    spaces: dict[str, SpaceAnalysis]
    notes: list[str]
