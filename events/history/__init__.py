"""What happened in a league, in the order recorded, and how it stood at any moment."""
