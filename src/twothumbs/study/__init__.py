"""A study: its file, the graph of tasks that it becomes, and its results."""
