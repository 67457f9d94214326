"""The commands that read or write one log or bundle, with no database."""
