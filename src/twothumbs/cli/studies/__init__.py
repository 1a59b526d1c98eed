"""The commands that work on corpora, studies and their results."""
