"""A club's players, games, nights, front page and feed."""
