"""Tokens, who may do what, CSRF, and the limits on requests."""
