"""Working out the events that put a match right, and whether they would."""
