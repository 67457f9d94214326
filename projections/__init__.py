"""Read models. Each is computed from the log alone, so each can be dropped and rebuilt."""
