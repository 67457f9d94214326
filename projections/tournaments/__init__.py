"""The read model of one tournament."""
