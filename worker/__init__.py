"""The Celery worker that runs the projections, inside the server or on its own."""
