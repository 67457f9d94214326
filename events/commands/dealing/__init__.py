"""Dealt tables in the store: lobbies, opening a table, and running it."""
