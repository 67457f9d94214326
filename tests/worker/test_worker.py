from contextlib import contextmanager

from celery.signals import task_success

from events.club.roles import console_of
from events.commands import clubs, trees
from events.store import log
from projections.matches.scoreboards import SCOREBOARDS
from service.settings import Settings
from service.wiring import wire
from tests.logs import DUEL, as_lines
from tests.servers import TABLELOG, Process, Server, environment, eventually
from worker.nudger import Nudger
from worker.running import Worker
from worker.tasks import CATCH_UP, LEAGUES, REBUILD, SWEEP


@contextmanager
def started(part):
    part.start()
    try:
        yield part
    finally:
        part.stop()


@contextmanager
def tasks_done(celery):
    done = []

    def note(sender, **_):
        if sender.app is celery and sender.name != REBUILD:
            done.append(sender.name)

    task_success.connect(note)
    yield done
    task_success.disconnect(note)


def is_projected(tablelog, match_id):
    with tablelog.database.reading() as connection:
        return bool(SCOREBOARDS.read(connection, match_id))


def test_the_sweep_finds_work_that_no_task_announced(idle, referee):
    before = idle.scribe.start(referee, as_lines(DUEL)).match_id

    with started(Worker(idle.celery, sweep_seconds=0.1)):
        eventually(lambda: is_projected(idle, before))
        after = idle.scribe.start(referee, as_lines(DUEL)).match_id
        eventually(lambda: is_projected(idle, after))


def test_nudges_that_pile_up_become_one_task(idle, referee):
    with tasks_done(idle.celery) as done, started(Worker(idle.celery, sweep_seconds=3600)):
        eventually(lambda: done)
        match_id = idle.scribe.start(referee, as_lines(DUEL)).match_id
        nudger = Nudger(idle.celery)
        for _ in range(100):
            nudger.nudge(referee.club_id)
        with started(nudger):
            eventually(lambda: CATCH_UP in done)

    assert [task for task in done if task != LEAGUES] == [SWEEP, CATCH_UP]
    assert is_projected(idle, match_id)


def test_with_a_broker_only_a_separate_worker_projects(new_database, redis_server, tmp_path):
    settings = {"database_url": new_database(), "broker_url": redis_server.url}
    with Server(tmp_path, **settings) as server:
        path = f"/matches/{server.api('/matches', DUEL[:1])['id']}"
        eventually(lambda: redis_server.client.llen("tablelog"))
        assert server.api(f"{path}/scoreboard")["as_of"] == 0

        with Process(
            [TABLELOG, "worker", "--data", tmp_path], env=environment(**settings)
        ) as worker:
            eventually(lambda: server.api(f"{path}/scoreboard?wait_for=1")["as_of"] == 1)
            server.api(f"{path}/events", DUEL[1:])
            scoreboard = server.api(f"{path}/scoreboard?wait_for=4")

            assert (scoreboard["as_of"], scoreboard["scoreboard"][0]["player"]) == (4, "Ben")
            assert worker.stop() == 0

        redis_server.stop()
        assert server.api(f"{path}/events", {"type": "stop"})["events"] == 5


def test_a_sweep_passes_over_a_club_that_another_process_has_locked(postgresql, tmp_path):
    settings = Settings(tmp_path, postgresql.new_database())
    with wire(settings) as tablelog, wire(settings) as elsewhere:
        with tablelog.database.writing() as connection:
            locked, free = tablelog.first_club.id, clubs.create(connection, "Other").id
        held, other = (
            tablelog.scribe.start(console_of(club), as_lines(DUEL)).match_id
            for club in (locked, free)
        )

        with elsewhere.database.writing(locked) as connection:
            log.lock(connection, locked)
            tablelog.sweep()
            signed = [bool(trees.latest(connection, club)) for club in (locked, free)]

        assert (signed, is_projected(tablelog, other)) == ([False, True], True)
        tablelog.sweep()
        assert is_projected(tablelog, held)
