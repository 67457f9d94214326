"""Brings results files into a club: first a plan, which a dry run shows, then the writing."""
