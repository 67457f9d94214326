"""The Celery app and its tasks.

The database holds the work, and a task only says "catch up". So a task may be lost, doubled or
late, and the sweep finds whatever is left.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

from celery import Celery
from celery.exceptions import OperationalError as BrokerAway

from events.store.database import OUTAGES
from projections.engine.runner import Runner
from worker.changes import Watch
from worker.scrubbing import Scrubber
from worker.signing import CheckpointSigner
from worker.webhooks.courier import Courier

logger = logging.getLogger(__name__)

CATCH_UP = "tablelog.catch_up"
LEAGUES = "tablelog.leagues"
REBUILD = "tablelog.rebuild"
SIGN = "tablelog.sign"
SWEEP = "tablelog.sweep"
WEBHOOK = "tablelog.webhook"

# With Redis frozen, publishing would otherwise block for good.
BROKER_SECONDS = 0.25
_REDIS = {
    "socket_timeout": BROKER_SECONDS,
    "socket_connect_timeout": BROKER_SECONDS,
    "max_retries": 0,
}


def make_celery(
    broker_url: str | None,
    runner: Runner,
    notary: CheckpointSigner,
    scrubber: Scrubber | None = None,
    courier: Courier | None = None,
) -> Celery:
    """Without a broker, the queue is in this process's memory."""
    broker_url = broker_url and _checking_certificates(broker_url)
    app = Celery("tablelog", set_as_current=False, fixups=[])
    app.conf.update(
        # CELERY_BROKER_URL would override `broker_url`, and may belong to another program.
        broker_read_url=broker_url or "memory://localhost/",
        broker_write_url=broker_url or "memory://localhost/",
        # Queues in memory are shared by name between all the apps of a process.
        task_default_queue="tablelog" if broker_url else f"tablelog-{uuid4().hex}",
        broker_transport=None if broker_url else "worker.memory_broker:Transport",
        broker_transport_options=_REDIS if broker_url else {},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )

    @app.task(name=CATCH_UP, shared=False)
    def catch_up(club_id: str) -> None:
        """A backlog goes to the back of the queue after each stretch, behind other clubs."""
        with _unless_an_outage():
            if runner.step_matches(club_id):
                catch_up.delay(club_id)
            else:
                leagues_due.ring(club_id)

    # A worker runs this beside its queue, so that no scoreboard waits behind a league.
    @app.task(name=LEAGUES, shared=False, due=(leagues_due := Watch()))
    def leagues(club_id: str) -> None:
        with _unless_an_outage():
            runner.catch_up_leagues(club_id)

    @app.task(name=SWEEP, shared=False)
    def sweep(retry_failures: bool = False) -> bool:
        with _unless_an_outage():
            runner.sweep(retry_failures)
            notary.sweep()
            if scrubber:
                scrubber.sweep()
            return True
        return False

    @app.task(name=REBUILD, shared=False)
    def rebuild() -> bool:
        with _unless_an_outage():
            return runner.rebuild_some()
        return False

    # A checkpoint costs two writes to disk, so it waits for the sweep unless a request wants one.
    @app.task(name=SIGN, shared=False)
    def sign(club_id: str) -> None:
        with _unless_an_outage():
            notary.try_to_sign(club_id)

    if courier:
        _add_webhooks(app, courier)
    return app


def _add_webhooks(app: Celery, courier: Courier) -> None:
    def due() -> Sequence[str]:
        with _unless_an_outage():
            return courier.due()
        return ()

    # A worker runs this in threads beside its queue, so that a dead receiver holds up nothing.
    @app.task(name=WEBHOOK, shared=False, due=staticmethod(due))
    def webhook(webhook_id: str) -> None:
        with _unless_an_outage():
            courier.serve(webhook_id)


def _checking_certificates(broker_url: str) -> str:
    """Unless the address says otherwise, kombu would take any certificate."""
    if (parts := urlsplit(broker_url)).scheme != "rediss":
        return broker_url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


@contextmanager
def _unless_an_outage() -> Iterator[None]:
    try:
        yield
    except (*OUTAGES, OSError, BrokerAway) as error:
        logger.warning("The work waits for the next sweep: %s", getattr(error, "orig", error))
