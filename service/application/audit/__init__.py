"""Proving what was recorded."""
