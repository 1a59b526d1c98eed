"""The plain answer that opens every page, for a reader who knows no statistics."""
