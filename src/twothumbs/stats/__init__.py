"""Paired tests, intervals, corrections and power. Nothing here knows of text."""
