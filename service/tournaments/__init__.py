"""What the API and the pages share for a tournament: its decisions, and how it is read."""
