"""Tables that Tablelog deals."""
