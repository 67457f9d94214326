"""What is worth a referee's look, across the matches of a tournament or a league."""
