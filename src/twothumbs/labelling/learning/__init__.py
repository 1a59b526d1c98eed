"""The model of a labelling project: it guesses from the classes' names, and learns from answers."""
