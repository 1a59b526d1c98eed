"""Macro-F1: its counts, its paired test and its intervals."""
