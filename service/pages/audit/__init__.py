"""Pages that look across a league or a tournament, and that prove its record."""
