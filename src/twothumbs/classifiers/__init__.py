"""Classifiers: scikit-learn solves, and what it learns is kept as plain arrays."""
