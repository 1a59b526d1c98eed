"""Documents from a folder or an archive."""
