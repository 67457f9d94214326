"""What a load balancer and Prometheus ask. No answer names a club."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

from flask import Flask, Response, request
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from events.messages import say
from events.store.database import OUTAGES
from events.store.errors import Unavailable
from projections.lag import Lag, lag
from service import logs, throttle
from service.context import tablelog

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 15)


def register(app: Flask) -> None:
    registry = CollectorRegistry()
    registry.register(_Installation())
    ProcessCollector(registry=registry)
    labels = ("method", "route", "status")
    requests = Histogram(
        "tablelog_request_seconds", "Time to answer", labels, registry=registry, buckets=_BUCKETS
    )

    @app.after_request
    def count(response: Response) -> Response:
        # A client can make methods up, and each would be a series for good.
        method = request.method if request.url_rule else "other"
        requests.labels(method, logs.route(), response.status_code).observe(logs.seconds_taken())
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)

    app.add_url_rule("/healthz", view_func=healthz)
    app.add_url_rule("/readyz", view_func=readyz)


def healthz() -> dict[str, str]:
    with tablelog().database.reading() as connection:
        connection.exec_driver_sql("SELECT 1")
    return {"status": "ok"}


def readyz() -> dict[str, object]:
    """Appends need neither the broker nor a worker, so those are reported, and fail nothing."""
    if tablelog().changes.closed:
        raise Unavailable(say("The server is stopping. Try again in a moment."))
    relay = tablelog().relay
    broker = "none" if relay is None else "ok" if relay.is_up() else "away"
    return {"status": "ok", "broker": broker, "lag": asdict(_lag())}


def _lag() -> Lag:
    with tablelog().database.reading() as connection:
        return lag(connection)


class _Installation(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        behind = None
        with suppress(*OUTAGES):
            behind = _lag()
        yield _gauge("database_up", "Whether the database answers", behind is not None)
        if relay := tablelog().relay:
            yield _gauge("broker_up", "Whether Redis answers", relay.is_up())
        yield _gauge("open_streams", "Feeds open on this server", throttle.open_streams())
        if behind:
            yield _gauge("projection_lag_events", "Events still to be projected", behind.events)
            yield _gauge("projection_lag_seconds", "The age of the oldest of them", behind.seconds)
            yield _gauge("projection_failures", "Matches and leagues set aside", behind.failures)
            yield _gauge("rebuild_events", "Events that a rebuild has left", behind.to_rebuild)
            yield _gauge("unsigned_events", "Events that no checkpoint covers", behind.unsigned)


def _gauge(name: str, about: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"tablelog_{name}", about, value)
