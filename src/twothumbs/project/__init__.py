"""The labelling project: its one file, what stands in it now, and the same as a table."""
