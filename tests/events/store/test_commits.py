from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event as hooks
from sqlalchemy.exc import IntegrityError

from events.club.roles import console_of
from events.match.play import Stop
from events.messages import say
from events.refusals import Conflict
from events.store import log, schema
from events.store.commits import Commits
from events.store.database import OUTAGES
from events.store.driver import insert_all
from events.store.log import PendingEvents
from events.store.schema import events
from service.settings import Settings
from service.wiring import wire
from tests.support.logs import DUEL, as_lines
from tests.support.rows import rows
from tests.support.servers import eventually


def send_together(tablelog, recorder, checks):
    """The first holds its transaction open until all the others wait behind it."""
    commits = Commits(tablelog.database)

    def append(name, check):
        def work(connection):
            position, entries = log.reserve(connection, recorder.club_id, 1), PendingEvents(name, 0)
            check(connection)
            log.append(connection, recorder, position, entries.add([Stop()]))
            return position

        return commits.run(recorder.club_id, work, 90)

    with ThreadPoolExecutor(len(checks)) as pool:
        sent = []

        def hold(_):
            sent.extend(pool.submit(append, str(n), check) for n, check in enumerate(checks))
            eventually(lambda: len(commits._queues[recorder.club_id].waiting) == len(checks))

        append("first", hold)
    return sent


def accept(connection):
    pass


def test_appends_that_wait_together_share_one_commit(idle, referee):
    committed = []
    hooks.listen(idle.database.engine, "commit", committed.append)

    sent = send_together(idle, referee, [accept] * 5)

    assert sorted(one.result() for one in sent) == [2, 3, 4, 5, 6]
    assert len(committed) == 2


def test_one_that_is_refused_leaves_no_gap_and_takes_no_other_with_it(idle, referee):
    def refuse(connection):
        raise Conflict(say("No"))

    before, refused, after = send_together(idle, referee, [accept, refuse, accept])

    assert isinstance(refused.exception(), Conflict)
    assert {before.result(), after.result()} == {2, 3}
    with idle.database.reading() as connection:
        assert log.head(connection, referee.club_id) == len(rows(idle, events)) == 3


@pytest.mark.parametrize("count", [1, 16, 17, 5_000])
def test_rows_arrive_as_sent_however_many_there_are(idle, referee, count):
    text = '탭\t \\N 100% "x"\n'
    sent = [
        {"club_id": referee.club_id, "kind": text, "name": f"{n:04}", "face": {"note": text}}
        | {"removed": False}
        for n in range(count)
    ]
    with idle.database.writing() as connection:
        insert_all(connection, schema.catalogue, sent)

    assert [row._asdict() for row in rows(idle, schema.catalogue)] == sent
    with pytest.raises(IntegrityError), idle.database.writing() as connection:
        insert_all(connection, schema.catalogue, sent)


def test_a_server_that_only_reads_is_an_outage(postgresql, tmp_path):
    with wire(Settings(tmp_path, postgresql.new_database())) as tablelog:
        with tablelog.database.reading() as connection:
            connection.exec_driver_sql("SET default_transaction_read_only = on")
        recorder = console_of(tablelog.first_club.id)

        with pytest.raises(OUTAGES):
            tablelog.match_writer.start(recorder, as_lines(DUEL))
        assert tablelog.match_writer.start(recorder, as_lines(DUEL)).new == 4
