"""The append-only log, and the clubs and players that it belongs to."""
