"""Files from and for other programs: predictions, SVMlight's folds and vectors."""
