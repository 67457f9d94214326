"""The pages that let people and phones in."""
