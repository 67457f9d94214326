"""Serving the application: the process, the gateway, health, metrics and logs."""
