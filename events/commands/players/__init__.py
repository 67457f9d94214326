"""Adding, naming, merging and erasing players."""
