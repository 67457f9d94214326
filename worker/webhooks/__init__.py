"""Tells other programs what happens in a club, in the Standard Webhooks format."""
