"""Each kind of write: what it checks, the events that it appends, and its tables."""
