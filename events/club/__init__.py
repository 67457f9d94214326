"""A club's own events and what they add up to. Nothing here touches a database."""
