"""Lists, records and previews, which are put together from the read models."""
