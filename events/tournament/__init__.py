"""A tournament day: its decisions, what they add up to, and the seating. A league scores it."""
