"""Find out which sentiment classifier is really better, and why."""

__version__ = "0.1.0"
