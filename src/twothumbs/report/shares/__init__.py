"""Shares, for a page, a terminal and JSON."""
