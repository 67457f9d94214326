"""The videos and photos of matches, which are kept as files beside the database."""
