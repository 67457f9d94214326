"""Running on a club's own laptop: setting up, starting, and being found by its phones."""
