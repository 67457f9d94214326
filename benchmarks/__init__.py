"""Measures Tablelog beside the `eventsourcing` library. docs/performance.md has the method."""
