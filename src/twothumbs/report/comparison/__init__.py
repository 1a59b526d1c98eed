"""What `compare` found, as text, tables and a page."""
