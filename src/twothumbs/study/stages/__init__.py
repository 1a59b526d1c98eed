"""The stages of a run: scoring, analysing, and what must be disclosed."""
