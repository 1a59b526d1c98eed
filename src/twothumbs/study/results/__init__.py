"""What a study found, and the file that keeps it."""
