"""The commands that make and use a saved model."""
