"""A labelled sheet, as it comes back from the person who checked a sample of it."""
