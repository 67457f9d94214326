from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import delete, select, update

from events.commands.players import erasure
from events.games.simulation import SIMULATORS, simulate
from events.store.locks import Overtaken
from events.store.repository import Repository
from projections.engine import rebuilder
from projections.engine.bookmarks import BOOKMARK, Bookmark
from projections.engine.failures import failures_of
from projections.engine.match_rows import MatchRows
from projections.engine.projection import Projection
from projections.engine.runner import PROJECTIONS, Runner
from projections.matches.scoreboards import SCOREBOARDS, scoreboards
from service.upkeep.checking_projections import check_projections
from tests.support.logs import DUEL, as_lines, event, start
from tests.support.rows import started
from tests.support.servers import eventually
from worker.running import Worker


def tables(tablelog):
    with tablelog.database.reading() as connection:
        return [
            connection.execute(select(p.table).order_by(*p.table.primary_key)).all()
            for p in PROJECTIONS
        ]


def projected(tablelog):
    return {row.match_id: row.as_of for row in tables(tablelog)[0]}


@pytest.fixture
def played(idle, referee):
    """Six matches that arrive a few events at a time, each projected as it goes."""
    logs = [simulate(game, seed) for game in SIMULATORS for seed in range(3)]
    ids = [idle.match_writer.start(referee, as_lines(log[:1])).match_id for log in logs]
    for first in range(1, max(map(len, logs)), 60):
        for match_id, log in zip(ids, logs, strict=True):
            if part := log[first : first + 60]:
                idle.match_writer.append(referee, match_id, as_lines(part))
        idle.runner.catch_up(referee.club_id)
    assert projected(idle) == dict(zip(ids, map(len, logs), strict=True))
    return tables(idle)


def test_a_rebuild_gives_identical_tables_whatever_they_held(idle, referee, played):
    with idle.database.writing() as connection:
        connection.execute(update(scoreboards).values(as_of=9999, scoreboard=[]))
        for projection in PROJECTIONS[1:]:
            connection.execute(delete(projection.table))

    idle.runner.rebuild(referee.club_id)

    assert tables(idle) == played


def test_runners_that_race_give_the_same_tables(idle, referee, played):
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: Runner(idle.database, stretch=n).rebuild(referee.club_id),
                (90, 150, 400, 2000),
            )
        )

    assert tables(idle) == played


def test_a_runner_that_was_overtaken_cannot_commit(idle, referee, played):
    with pytest.raises(Overtaken), idle.database.writing() as connection:
        BOOKMARK.move(connection, referee.club_id, 0, 10)


def test_a_new_version_projects_everything_afresh(idle, played, monkeypatch):
    with idle.database.writing() as connection:
        connection.execute(delete(scoreboards))
    idle.runner.sweep()
    assert projected(idle) == {}

    monkeypatch.setattr(rebuilder, "STALE_BOOKMARK", Bookmark("stale", "later"))
    with started(Worker(replace(idle.tasks, runner=Runner(idle.database)))):
        eventually(lambda: projected(idle))

    assert tables(idle) == played


def test_a_rebuild_neither_holds_up_nor_overwrites_a_running_match(idle, referee, monkeypatch):
    match_id = idle.match_writer.start(referee, as_lines(DUEL[:1])).match_id
    idle.runner.catch_up(referee.club_id)

    def overtaken_by_a_flip(*arguments):
        rows = MatchRows(*arguments)
        idle.match_writer.append(referee, match_id, as_lines(DUEL[1:2]))
        idle.runner.catch_up(referee.club_id)
        assert projected(idle) == {match_id: 2}
        return rows

    monkeypatch.setattr(rebuilder, "MatchRows", overtaken_by_a_flip)
    idle.runner.rebuild(referee.club_id)

    assert projected(idle) == {match_id: 2}


def raises(report):
    raise ZeroDivisionError


def gives_rows_that_the_database_refuses(report):
    return [{**SCOREBOARDS.rows(report)[0], "status": None}]


@pytest.mark.parametrize("fault", [raises, gives_rows_that_the_database_refuses])
def test_one_match_that_fails_holds_up_no_other(idle, referee, fault):
    def rows(report):
        return (fault if report.match.replay.start.game == "Poison" else SCOREBOARDS.rows)(report)

    first, poison, last = (
        idle.match_writer.start(referee, as_lines(log)).match_id
        for log in (DUEL, [start("Poison")], DUEL)
    )

    Runner(idle.database, projections=[Projection(scoreboards, rows)]).catch_up(referee.club_id)

    assert projected(idle) == {first: 4, last: 4}
    with idle.database.reading() as connection:
        assert list(failures_of(connection, referee.club_id)) == [poison]

    idle.runner.retry_failures_once()

    assert projected(idle)[poison] == 1
    with idle.database.reading() as connection:
        assert failures_of(connection, referee.club_id) == {}


@pytest.mark.parametrize("game", SIMULATORS)
def test_a_match_projected_move_by_move_equals_a_fresh_replay_throughout(idle, referee, game):
    first, *moves = simulate(game, 3)[:40]
    moves[20:20] = [event("undo", event=21), moves[19] | {"note": "Again"}]
    match_id = idle.match_writer.start(referee, as_lines([first])).match_id

    for number, move in enumerate(moves):
        idle.match_writer.append(referee, match_id, as_lines([move]))
        if number == len(moves) - 1:
            with idle.deciding(referee) as transaction:
                erasure.erase(transaction, transaction.match(match_id, 1).roster.players[0].link)
        idle.runner.catch_up(referee.club_id)
        with idle.database.snapshot() as connection:
            assert not check_projections(Repository(connection, referee.club_id))
