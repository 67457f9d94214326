"""Running a tournament. Each decision is checked with the club locked, and then recorded."""
