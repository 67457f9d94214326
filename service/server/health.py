"""What a load balancer asks. No answer names a club."""

from dataclasses import asdict

from flask import Flask

from events.refusals import Unavailable
from projections.engine.lag import Lag, lag
from service.context import tablelog


def register(app: Flask) -> None:
    app.add_url_rule("/healthz", view_func=healthz)
    app.add_url_rule("/readyz", view_func=readyz)


def healthz() -> dict[str, str]:
    with tablelog().database.reading() as connection:
        connection.exec_driver_sql("SELECT 1")
    return {"status": "ok"}


def readyz() -> dict[str, object]:
    """Says whether appends work. They need no broker or worker, so those are only reported."""
    if tablelog().changes.closed:
        raise Unavailable("The server is stopping. Try again in a moment.")
    relay = tablelog().relay
    broker = "none" if relay is None else "ok" if relay.is_up() else "away"
    return {"status": "ok", "broker": broker, "lag": asdict(current_lag())}


def current_lag() -> Lag:
    with tablelog().database.reading() as connection:
        return lag(connection)
