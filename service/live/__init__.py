"""Feeds: one hub, its four topics, and the outlets through which their messages leave."""
