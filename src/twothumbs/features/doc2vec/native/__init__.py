"""The compiled engine. Importing any of its modules imports numba."""
