import threading
from contextlib import contextmanager

from celery.signals import task_success

from events.club.roles import console_of
from events.commands.club import clubs
from events.commands.ledger import trees
from events.store import log
from projections.engine.runner import Runner
from projections.matches.scoreboards import SCOREBOARDS
from service.settings import Settings
from service.wiring import wire
from tests.support.logs import DUEL, as_lines
from tests.support.rows import started
from tests.support.servers import TABLELOG, Process, Server, environment, eventually
from worker import running
from worker.nudger import Nudger
from worker.running import Worker
from worker.tasks import CATCH_UP, LEAGUES, QUEUES, REBUILD, SWEEP


@contextmanager
def tasks_done(club_id):
    """Notes the name and the queue of each task that is done for this club."""
    done = []

    def note(sender, **_):
        if list(sender.request.args) == [club_id]:
            done.append((sender.name, sender.request.delivery_info["routing_key"]))

    task_success.connect(note)
    yield done
    task_success.disconnect(note)


def is_projected(tablelog, match_id):
    with tablelog.database.reading() as connection:
        return bool(SCOREBOARDS.read(connection, match_id, "as_of"))


def test_the_sweep_finds_work_that_no_task_announced(idle, referee, monkeypatch):
    before = idle.match_writer.start(referee, as_lines(DUEL)).match_id
    monkeypatch.setattr(running, "SWEEP_SECONDS", 0.1)

    with started(Worker(idle.tasks)):
        eventually(lambda: is_projected(idle, before))
        after = idle.match_writer.start(referee, as_lines(DUEL)).match_id
        eventually(lambda: is_projected(idle, after))


def test_nudges_that_pile_up_become_one_task(idle, referee, monkeypatch):
    monkeypatch.setattr(Runner, "clubs_behind", lambda _: ())
    with tasks_done(referee.club_id) as done, started(Worker(idle.tasks)):
        match_id = idle.match_writer.start(referee, as_lines(DUEL)).match_id
        nudger = Nudger(idle.tasks.app(None))
        for _ in range(100):
            nudger.nudge(referee.club_id)
        with started(nudger):
            eventually(lambda: len(done) == 2)

    assert sorted(name for name, _ in done) == [CATCH_UP, LEAGUES]
    assert is_projected(idle, match_id)


def test_no_scoreboard_waits_for_a_league(idle, referee, monkeypatch):
    begun, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(Runner, "catch_up_leagues", lambda *_: begun.set() or may_end.wait(90))

    with idle.projecting():
        idle.match_writer.start(referee, as_lines(DUEL))
        assert begun.wait(90)
        later = idle.match_writer.start(referee, as_lines(DUEL)).match_id
        eventually(lambda: is_projected(idle, later))
        may_end.set()


def test_each_kind_of_work_goes_through_redis_on_its_own_queue(redis_server, tmp_path):
    with wire(Settings(tmp_path, broker_url=redis_server.url)) as tablelog:
        club_id = tablelog.first_club.id
        tablelog.match_writer.start(console_of(club_id), as_lines(DUEL))
        app = tablelog.tasks.app(redis_server.url)
        for name in QUEUES:
            app.send_task(name, [] if name == SWEEP else [club_id])
        queues = {"tablelog" + ending for ending in QUEUES.values()}
        assert [redis_server.client.llen(queue) for queue in queues] == [1] * 6

        with tasks_done(club_id) as done, started(Worker(tablelog.tasks, redis_server.url)):
            eventually(lambda: {queue for _, queue in done} >= queues - {"tablelog.sweeps"})
            eventually(lambda: not redis_server.client.llen("tablelog.sweeps"))


def test_a_worker_goes_on_projecting_while_redis_is_away(redis_server, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "SWEEP_SECONDS", 0.1)
    with wire(Settings(tmp_path, broker_url=redis_server.url)) as tablelog:
        recorder = console_of(tablelog.first_club.id)
        with started(Worker(tablelog.tasks, redis_server.url)):
            first = tablelog.match_writer.start(recorder, as_lines(DUEL)).match_id
            eventually(lambda: is_projected(tablelog, first))
            redis_server.stop()

            second = tablelog.match_writer.start(recorder, as_lines(DUEL)).match_id

            eventually(lambda: is_projected(tablelog, second))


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
            tablelog.match_writer.start(console_of(club), as_lines(DUEL)).match_id
            for club in (locked, free)
        )

        with elsewhere.database.writing(locked) as connection:
            log.lock(connection, locked)
            tablelog.sweep()
            signed = [bool(trees.latest(connection, club)) for club in (locked, free)]

        assert (signed, is_projected(tablelog, other)) == ([False, True], True)
        tablelog.sweep()
        assert is_projected(tablelog, held)


def test_a_task_that_queued_itself_ends_when_another_has_moved_on(idle, referee):
    idle.match_writer.start(referee, as_lines(DUEL))
    idle.runner.catch_up(club_id := referee.club_id)
    later = idle.match_writer.start(referee, as_lines(DUEL)).match_id
    idle.runner.rebuilder.begin(club_id)
    tasks, before = idle.tasks.app(None).tasks, idle.runner.reached(club_id)

    tasks[CATCH_UP](club_id, before - 1)
    tasks[REBUILD](club_id, before + 1)
    assert (is_projected(idle, later), idle.runner.rebuilder.left(club_id)) == (False, before)

    tasks[CATCH_UP](club_id, before)
    tasks[REBUILD](club_id, before)
    assert (is_projected(idle, later), idle.runner.rebuilder.left(club_id)) == (True, 0)
