"""What can happen at a table, what it means, and where it is kept."""
