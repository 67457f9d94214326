"""Running and reading tournaments."""
