"""The pages of a club's players, games, nights and settings."""
