"""A user's sheet: read cell for cell, labelled, written back, and read again once checked."""
