"""The Celery worker that runs the projections, inside the server or on its own."""

import events.former  # noqa: F401
