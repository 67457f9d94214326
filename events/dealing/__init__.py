"""Dealing a match on screens. Whoever runs a table tells it the time, so all this is pure."""
