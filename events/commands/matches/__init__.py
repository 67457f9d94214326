"""Writing to a match: its moves, results, edits, confirmations and evidence."""
