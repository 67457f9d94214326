"""Backing up and restoring a SQLite installation, while it runs."""
