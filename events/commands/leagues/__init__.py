"""Writing to a league, its seasons and its circuits."""
