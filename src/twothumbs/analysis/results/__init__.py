"""What the analysis finds. These values are stored, and hold all that a report shows."""

from twothumbs.analysis.results.analysis import Analysis
from twothumbs.analysis.results.errors import ErrorAnalysis
from twothumbs.analysis.results.space import SpaceAnalysis
from twothumbs.analysis.results.system import SystemAnalysis

__all__ = ["Analysis", "ErrorAnalysis", "SpaceAnalysis", "SystemAnalysis"]
