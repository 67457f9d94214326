"""Writing what belongs to a whole club: its games, its nights and what it publishes."""
