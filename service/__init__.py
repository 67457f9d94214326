"""The command line and the REST API."""
