"""What all games share: play and review events, the effective log, and the report."""
