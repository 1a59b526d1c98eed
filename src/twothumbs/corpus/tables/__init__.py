"""What a table means: its header, the role of each column, and its rows as documents."""
