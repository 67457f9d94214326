"""Each fault strikes while scorers are sending, and mends what a person would have to mend."""

import errno
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from events.commands.club import clubs
from events.store import log
from tests.faults.traffic import ask
from tests.support.logs import dispute, flip, start
from tests.support.servers import eventually
from worker.tasks import CATCH_UP, LEAGUES, REBUILD, SIGN, SWEEP


def kill_a_server(stack, traffic, random):
    server = random.choice(stack.servers)
    server.kill()
    server.start()


def kill_a_worker(stack, traffic, random):
    worker = random.choice(stack.workers)
    worker.kill()
    worker.start()
    # One that finds no database as it starts says so and exits, so the next fault must wait.
    assert b"running" in worker.process.stdout.readline()


def stop_redis(stack, traffic, random):
    stack.redis.stop(signal.SIGKILL)
    traffic.goes_on(60)
    stack.redis.start()


def freeze_redis(stack, traffic, random):
    stack.redis.process.send_signal(signal.SIGSTOP)
    try:
        assert ask(stack.servers[0], "", "/readyz")[2]["broker"] == "away"
        traffic.goes_on(150)
    finally:
        stack.redis.process.send_signal(signal.SIGCONT)


def flush_redis(stack, traffic, random):
    for _ in range(3):
        stack.redis.client.flushall()
        traffic.goes_on(5)


def restart_postgresql(stack, traffic, random):
    """SIGQUIT is a crash, after which PostgreSQL recovers from its log."""
    refused = traffic.statuses()[503]
    stack.postgresql.stop(random.choice([signal.SIGINT, signal.SIGQUIT]))
    try:
        eventually(lambda: traffic.statuses()[503] > refused)
        for server in stack.servers:
            for path in ("/healthz", "/readyz", "/", "/api/v1/matches"):
                assert server.open(path).headers["Retry-After"]
            assert b"tablelog_database_up 0" in server.open("/metrics").read()
    finally:
        stack.postgresql.start()


def freeze_postgresql(stack, traffic, random):
    refused = traffic.statuses()[503]
    with stack.postgresql.frozen():
        assert stack.servers[0].open("/healthz").status == 503
        eventually(lambda: traffic.statuses()[503] > refused)


def fill_the_disk(stack, traffic, random):
    if not os.path.ismount(stack.disk):
        pytest.skip("a full disk needs root, to mount a small one")
    ballast, refused = stack.disk / "ballast", traffic.statuses()[503]

    def top_up():
        with pytest.raises(OSError, match=str(errno.ENOSPC)), ballast.open("ab", 0) as file:  # noqa: PT012
            while True:
                file.write(bytes(2**20))
        return traffic.statuses()[503] > refused + 5

    try:
        eventually(top_up, 60)
    finally:
        ballast.unlink()
    # It stops by itself if it has no room for its own log.
    while stack.postgresql and not stack.postgresql.answers():
        if stack.postgresql.process.poll() is not None:
            stack.postgresql.start()
        time.sleep(0.05)


def repeat_and_shuffle_tasks(stack, traffic, random):
    """On SQLite the queue is the server's own, so they run here, racing with its worker."""
    with stack.tablelog.database.reading() as connection:
        tasks = [
            (t, [club.id])
            for club in clubs.every(connection)
            for t in (CATCH_UP, LEAGUES, REBUILD, SIGN)
        ]
    tasks = [*tasks, (SWEEP, [])] * 4
    random.shuffle(tasks)
    app = stack.tablelog.tasks.app(stack.tablelog.settings.broker_url)
    for name, arguments in tasks:
        task = app.tasks[name]
        task.apply_async(arguments) if stack.redis else task.apply(arguments, throw=True)


def hold_a_transaction_open(stack, traffic, random):
    """Later appends must wait, or a reader could pass a position that commits afterwards."""
    database, club_id = stack.tablelog.database, stack.tablelog.first_club.id
    with ThreadPoolExecutor(40) as pool:
        with database.writing() as held:
            log.lock(held, club_id)
            head, question = log.head(held, club_id), (stack.tokens[0], "/api/v1/matches", start())
            later = [pool.submit(ask, stack.servers[0], *question) for _ in range(40)]
            if stack.postgresql:
                traffic.goes_on(40)  # The other club's scorers.
            assert ask(stack.servers[0], *question[:2])[0] == 200
            with database.reading() as connection:
                assert log.head(connection, club_id) == head
            assert not any(one.done() for one in later)
        assert {one.result()[0] for one in later} == {201}


def race_on_one_match(stack, traffic, random):
    """32 writers send rival events for one turn, then one shared event, then one each."""
    token = stack.tokens[0]
    match_id = ask(stack.servers[0], token, "/api/v1/matches", start())[2]["id"]

    def race(query, event_of):
        def write(n):
            server, path = stack.servers[n % len(stack.servers)], f"/api/v1/matches/{match_id}"
            return ask(server, token, f"{path}/events{query}", event_of(n))[0]

        with ThreadPoolExecutor(32) as pool:
            return sorted(pool.map(write, range(32)))

    assert race("?expect=1", lambda n: flip("Ana", "?", id=f"a{n}")) == [201] + [409] * 31
    assert race("", lambda n: flip("Ben", "?", id="shared")) == [200] * 31 + [201]
    assert race("", lambda n: dispute(2, id=f"d{n}")) == [201] * 32
    stored = ask(stack.servers[0], token, f"/api/v1/matches/{match_id}/events")[2]["events"]
    assert len({event.get("id") for event in stored}) == len(stored) == 35


_ON_BOTH = [
    kill_a_server,
    fill_the_disk,
    repeat_and_shuffle_tasks,
    hold_a_transaction_open,
    race_on_one_match,
]
OF_REDIS = [stop_redis, freeze_redis, flush_redis]
FAULTS = {
    "sqlite": _ON_BOTH,
    "postgresql": [*_ON_BOTH, *OF_REDIS, kill_a_worker, restart_postgresql, freeze_postgresql],
}
