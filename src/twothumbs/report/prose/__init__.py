"""Sentences that follow from the results."""
