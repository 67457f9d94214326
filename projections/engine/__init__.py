"""What feeds the read models from the log: the runner, its bookmarks and the rebuild."""
