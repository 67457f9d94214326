"""The read models of one match."""
