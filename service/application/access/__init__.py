"""Letting people and phones in and out."""
