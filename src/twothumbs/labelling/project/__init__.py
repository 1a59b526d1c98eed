"""A labelling project: adding exports, asking for answers, and what the answers show."""
