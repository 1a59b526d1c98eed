"""Files from and for other programs: predictions, sheets, SVMlight's folds and vectors."""
