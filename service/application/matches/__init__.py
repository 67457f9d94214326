"""Recording, reading and mending matches."""
