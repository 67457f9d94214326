"""The commands that rank, import and export results."""
