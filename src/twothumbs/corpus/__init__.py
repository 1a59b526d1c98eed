"""Documents and their labels, read from folders, archives and tables."""
