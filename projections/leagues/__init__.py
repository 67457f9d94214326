"""The read models of one league."""
