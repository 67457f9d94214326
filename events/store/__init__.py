"""The append-only log, its transactions, and reading it by stream or position."""
