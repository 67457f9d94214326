"""Keeping and reading leagues, seasons and circuits."""
