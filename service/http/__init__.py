"""The Flask application and its server, with their errors, streams, metrics and logs."""
