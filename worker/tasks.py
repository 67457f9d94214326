"""The Celery app and its tasks.

The database holds the work, and a task only says "catch up". So a task may be lost, doubled or
late, and the sweep finds whatever is left. A task that queues itself again says how far it came,
and ends if another has moved on since, or each sweep would add one more to a long backlog.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from celery.exceptions import OperationalError as BrokerAway

from events.stamps import new_id
from events.store.database import OUTAGES, Database
from projections.engine.runner import Runner
from projections.tournaments import fair_play
from worker.scrubbing import Scrubber
from worker.signing import CheckpointSigner
from worker.webhooks.courier import Courier

logger = logging.getLogger(__name__)

CATCH_UP = "tablelog.catch_up"
FAIR_PLAY = "tablelog.fair_play"
LEAGUES = "tablelog.leagues"
REBUILD = "tablelog.rebuild"
SIGN = "tablelog.sign"
SWEEP = "tablelog.sweep"
WEBHOOK = "tablelog.webhook"

QUEUES = {
    CATCH_UP: "",
    LEAGUES: ".leagues",
    REBUILD: ".rebuilds",
    FAIR_PLAY: ".fair_play",
    SWEEP: ".sweeps",
    WEBHOOK: ".webhooks",
}
"""The ending of each queue's name. No scoreboard waits for other work, except for signing."""

# With Redis frozen, publishing would otherwise block for good.
BROKER_SECONDS = 0.25
_REDIS = {
    "socket_timeout": BROKER_SECONDS,
    "socket_connect_timeout": BROKER_SECONDS,
    "max_retries": 0,
}


@dataclass(frozen=True)
class Tasks:
    database: Database
    runner: Runner
    signer: CheckpointSigner
    scrubber: Scrubber
    courier: Courier
    # Queues in memory are shared by name between all the apps of a process.
    _queue_in_memory: str = field(default_factory=lambda: f"tablelog-{new_id()}")

    def app(self, broker_url: str | None) -> Celery:
        """Makes a Celery app. Without a broker, its queues are in this process's memory."""
        broker_url = broker_url and _checking_certificates(broker_url)
        queue = "tablelog" if broker_url else self._queue_in_memory
        app = Celery("tablelog", set_as_current=False, fixups=[])
        app.conf.update(
            # CELERY_BROKER_URL would override `broker_url`, and may belong to another program.
            broker_read_url=broker_url or "memory://localhost/",
            broker_write_url=broker_url or "memory://localhost/",
            broker_transport=None if broker_url else "worker.memory_broker:Transport",
            broker_transport_options=_REDIS if broker_url else {},
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            task_default_queue=queue,
            task_routes={task: {"queue": queue + ending} for task, ending in QUEUES.items()},
            task_ignore_result=True,
            task_publish_retry=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=0,
        )

        self._add_to(app)
        return app

    def _check_fair_play(self, league_id: str) -> None:
        fair_play.catch_up(self.database, league_id)

    def _add_to(self, app: Celery) -> None:
        runner, rebuilder, signer = self.runner, self.runner.rebuilder, self.signer

        @app.task(name=CATCH_UP, shared=False)
        @unless_an_outage()
        def catch_up(club_id: str, reached: int | None = None) -> None:
            """Projects one stretch. A backlog then goes behind the other clubs in the queue."""
            if reached is None or reached == runner.reached(club_id):
                if runner.step_matches(club_id):
                    catch_up.delay(club_id, runner.reached(club_id))
                else:
                    leagues.delay(club_id)

        @app.task(name=LEAGUES, shared=False)
        @unless_an_outage()
        def leagues(club_id: str) -> None:
            runner.catch_up_leagues(club_id)

        @app.task(name=REBUILD, shared=False)
        @unless_an_outage()
        def rebuild(club_id: str, left: int | None = None) -> None:
            if left in (None, rebuilder.left(club_id)) and (left := rebuilder.step(club_id)):
                rebuild.delay(club_id, left)

        @app.task(name=SWEEP, shared=False)
        @unless_an_outage()
        def sweep() -> None:
            runner.retry_failures_once()
            for task, due in (
                (catch_up, runner.clubs_behind()),
                (rebuild, rebuilder.clubs_due()),
                (check_fair_play, fair_play.due(self.database)),
            ):
                for id in due:
                    task.delay(id)
            signer.sweep()
            self.scrubber.sweep()

        check = unless_an_outage()(self._check_fair_play)
        check_fair_play = app.task(name=FAIR_PLAY, shared=False)(check)
        # A checkpoint costs two writes to disk, so only a sweep or a request asks for one.
        app.task(name=SIGN, shared=False)(unless_an_outage()(signer.try_to_sign))
        app.task(name=WEBHOOK, shared=False)(unless_an_outage()(self.courier.serve))


def _checking_certificates(broker_url: str) -> str:
    # Unless the address says otherwise, kombu would take any certificate.
    if (parts := urlsplit(broker_url)).scheme != "rediss":
        return broker_url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


@contextmanager
def unless_an_outage() -> Iterator[None]:
    try:
        yield
    except (*OUTAGES, OSError, BrokerAway) as error:
        logger.warning("The work waits for the next sweep: %s", getattr(error, "orig", error))
