"""The study file: reading it, and checking it."""
