"""The shapes that a table of results can have."""
