"""Leagues: from finished matches to points, ranks and ratings."""
