"""The exports of apps that log plays."""
