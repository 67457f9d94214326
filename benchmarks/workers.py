"""How fast one worker and two project a backlog in several clubs, on PostgreSQL and Redis."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from subprocess import PIPE

from benchmarks.ground import as_lines, databases, simulated
from events.store import clubs
from events.store.log import Recorder
from events.store.roles import Role
from projections.lag import lag
from projections.runner import BOOKMARK
from service.settings import Settings
from service.wiring import Tablelog, wire
from tests.servers import TABLELOG, Process, Redis, environment
from worker.tasks import CATCH_UP

CLUBS = 8
MATCHES_A_CLUB = 300


def measure(folder: Path) -> Iterator[str]:
    logs = list(map(as_lines, simulated(MATCHES_A_CLUB)))
    with databases("PostgreSQL") as new, Redis() as redis, ExitStack() as running:
        settings = {"database_url": new(), "broker_url": redis.url}
        tablelog = running.enter_context(wire(Settings(folder, **settings)))
        with tablelog.database.writing() as connection:
            club_ids = [clubs.create(connection, str(n)).id for n in range(CLUBS)]
        for club_id in club_ids:
            for lines in logs:
                tablelog.scribe.start(Recorder("bench", club_id, Role.SCORER), lines)
        tablelog.sweep()
        for workers in (1, 2):
            command = [TABLELOG, "worker", "--data", folder]
            worker = Process(command, env=environment(**settings), stdout=PIPE)
            running.enter_context(worker).process.stdout.readline()
            time.sleep(2)
            taken = median(_project_again(tablelog, club_ids) for _ in range(3))
            yield f"{workers} of them: {CLUBS * sum(map(len, logs)) / taken:,.0f} events/s"


def _project_again(tablelog: Tablelog, club_ids: list[str]) -> float:
    with tablelog.database.writing() as connection:
        for club_id in club_ids:
            BOOKMARK.reset(connection, club_id)
    began = time.perf_counter()
    for club_id in club_ids:
        tablelog.celery.send_task(CATCH_UP, [club_id], ignore_result=True)
    with tablelog.database.reading() as connection:
        while lag(connection).events:
            time.sleep(0.1)
    return time.perf_counter() - began
