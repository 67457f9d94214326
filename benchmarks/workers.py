"""How fast one worker and two project a backlog in several clubs, on PostgreSQL and Redis."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from subprocess import PIPE

from benchmarks.ground import as_lines, databases, simulated
from events.club.roles import Recorder, Role
from events.commands.club import clubs
from projections.engine.bookmarks import BOOKMARK
from projections.engine.lag import lag
from service.settings import Settings
from service.wiring import Tablelog, wire
from tests.support.servers import TABLELOG, Process, Redis, environment
from worker.tasks import CATCH_UP

TURNS = 5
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
                tablelog.match_writer.start(Recorder("bench", club_id, Role.SCORER), lines)
        tablelog.sweep()
        turns = []
        with _worker(folder, settings):
            for _ in range(TURNS):
                alone = _project_again(tablelog, club_ids)
                with _worker(folder, settings):
                    turns.append((alone, _project_again(tablelog, club_ids)))
    rate = CLUBS * sum(map(len, logs)) / median(alone for alone, _ in turns)
    yield f"One: {rate:,.0f} events/s. Two: {median(one / two for one, two in turns):.2f}x as many"


@contextmanager
def _worker(folder: Path, settings: dict[str, str | None]) -> Iterator[None]:
    command = [TABLELOG, "worker", "--data", folder]
    with Process(command, env=environment(**settings), stdout=PIPE) as worker:
        worker.process.stdout.readline()
        time.sleep(2)
        yield


def _project_again(tablelog: Tablelog, club_ids: list[str]) -> float:
    with tablelog.database.writing() as connection:
        for club_id in club_ids:
            BOOKMARK.reset(connection, club_id)
    began = time.perf_counter()
    for club_id in club_ids:
        tablelog.tasks.app(tablelog.settings.broker_url).send_task(
            CATCH_UP, [club_id], ignore_result=True
        )
    with tablelog.database.reading() as connection:
        while lag(connection).events:
            time.sleep(0.1)
    return time.perf_counter() - began
