"""What Prometheus asks. No answer names a club."""

from collections.abc import Iterator
from contextlib import suppress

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

from events.store.database import OUTAGES
from service.auth import throttle
from service.context import tablelog
from service.server import logs
from service.server.health import current_lag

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
        requests.labels(method, logs.route(), logs.status_of(response)).observe(
            logs.seconds_taken()
        )
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Installation(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        behind = None
        with suppress(*OUTAGES):
            behind = current_lag()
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
