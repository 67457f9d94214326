import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from hashlib import sha256

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, text
from sqlalchemy.exc import IntegrityError, OperationalError

from events import games
from events.club.roles import Recorder, Role
from events.commands.club import clubs
from events.commands.matches.match_writer import MatchWriter
from events.formats.lines import MalformedLog
from events.formats.reports import write_report
from events.match.report import Report
from events.match.rules import RULES_VERSION, AgainstTheRules
from events.refusals import Conflict
from events.store import database, schema
from events.store.database import Database
from events.store.repository import Repository
from events.store.schema import clubs as club_table
from events.store.schema import events, metadata, texts
from tests.support.logs import (
    CONFORMANCE,
    DUEL,
    as_lines,
    audit,
    dispute,
    event,
    events_in,
    flip,
    ruling,
    start,
)
from tests.support.rows import rows
from tests.support.strategies import damaged


def everything(tablelog):
    return {name: rows(tablelog, table) for name, table in metadata.tables.items()}


def report(tablelog, match_id):
    with tablelog.database.reading() as connection:
        return write_report(Report(Repository(connection, tablelog.first_club.id).match(match_id)))


def test_a_leaf_holds_its_place_and_names_players_by_index(idle, referee):
    match_id = idle.match_writer.start(referee, as_lines(DUEL)).match_id

    first, _, third, _ = rows(idle, events)

    leaf = json.loads(third.leaf)
    assert leaf.pop("time") > 1_700_000_000_000
    assert leaf == {
        "format": 1,
        "club": referee.club_id,
        "position": 3,
        "match": match_id,
        "number": 3,
        "recorder": "tester",
        "role": "referee",
        "event": {"type": "flip", "player": 1, "card": "cross-yellow"},
    }
    assert third.leaf_hash == sha256(b"\0" + third.leaf).digest()
    assert json.loads(first.leaf)["rules"] == RULES_VERSION


def test_a_stored_match_keeps_its_rules_when_its_game_is_given_some(idle, referee, monkeypatch):
    log = [start("Halli Galli", options={"lowest_wins": True}), event("result", scores={"Ben": 1})]
    match_id = idle.match_writer.start(referee, as_lines(log)).match_id
    before = audit(*log)

    monkeypatch.setitem(games._BY_NAME, "halligalli", games.GAMES[0])

    assert report(idle, match_id) == before


def test_personal_text_is_in_the_log_only_as_a_salted_hash(idle, referee):
    reseat = {"replace": 1, "with": start(players=["Ben", "Ana", "Cho", "Dee"], note="Secret")}
    log = [
        *DUEL,
        dispute(4, reason="Secret", note="Secret"),
        ruling(reason="Secret", changes=[reseat]),
    ]
    idle.match_writer.start(referee, as_lines(log))

    stored = b"".join(row.leaf for row in rows(idle, events))
    concealed = rows(idle, texts)

    assert not any(word in stored for word in (b"Secret", b"Ana", b"Ben"))
    assert len({row.hash for row in concealed}) == 8
    for row in concealed:
        assert row.hash == sha256(row.salt + row.text.encode()).hexdigest()
        assert row.hash.encode() in stored


def test_a_match_still_replays_and_takes_retries_once_its_texts_are_erased(idle, referee):
    filed = dispute(4, by="Cho", id="d")
    players = ["Ana", "Ben", "Cho", "Player 1"]
    match_id = idle.match_writer.start(
        referee, as_lines([start(players=players), *DUEL[1:], filed])
    ).match_id
    with idle.database.writing() as connection:
        connection.execute(delete(texts).where(texts.c.text.in_(["Ana", "Look again"])))

    after = report(idle, match_id)

    assert list(after["table"]["piles"]) == ["Player 1*", "Ben", "Cho", "Player 1"]
    assert after["disputes"][0]["reason"] == "[erased]"
    assert MatchWriter(idle.database).append(referee, match_id, as_lines([filed])).new == 0


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Z"]), min_size=1, max_size=9),
    st.integers(-(10**9), 10**9),
)
def test_leaves_are_canonical_json(idle, referee, word, thousandths):
    result = event("result", scores={"Dee": thousandths / 1000, "Ana": 2}, at=2**53 - 1)
    recorder = replace(referee, id=f"%s {word}")
    idle.match_writer.start(recorder, as_lines([start(), flip("Ana", f"{word}-x"), result]), True)

    for row in rows(idle, events)[-3:]:
        assert row.leaf == rfc8785.dumps(json.loads(row.leaf))


TAMPERING = {
    "both": [
        "UPDATE events SET leaf = leaf_hash",
        "DELETE FROM events WHERE position = 4",
        "INSERT INTO events SELECT * FROM events WHERE position = 4",
    ],
    "sqlite": [
        "REPLACE INTO events SELECT * FROM events WHERE position = 4",
        "REPLACE INTO events SELECT club_id, 5, stream_id, 4, leaf, leaf FROM events LIMIT 1",
        "REPLACE INTO events (rowid, club_id, position, stream_id, number, leaf, leaf_hash) "
        "SELECT rowid, club_id, 5, stream_id, 5, leaf, leaf FROM events LIMIT 1",
    ],
    "postgresql": ["TRUNCATE events"],
}


def test_the_database_refuses_to_change_an_event(idle, referee):
    idle.match_writer.start(referee, as_lines(DUEL))
    before = everything(idle)

    for statement in TAMPERING["both"] + TAMPERING[idle.database.engine.name]:
        with pytest.raises(IntegrityError), idle.database.writing() as connection:
            connection.execute(text(statement))

    assert everything(idle) == before


def test_a_commit_is_durable(idle):
    question, durable = (
        ("PRAGMA synchronous", 2) if idle.database.sqlite else ("SHOW synchronous_commit", "on")
    )
    with idle.database.writing() as connection:
        assert connection.scalar(text(question)) == durable


def test_each_club_has_its_own_gapless_positions(idle, referee):
    with idle.database.writing() as connection:
        other = Recorder("tester", clubs.create(connection, "Other").id, Role.SCORER)

    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda who: idle.match_writer.start(who, as_lines(DUEL)), [referee, other] * 10
            )
        )

    for club_id in (referee.club_id, other.club_id):
        own = [row.position for row in rows(idle, events) if row.club_id == club_id]
        assert own == list(range(1, 41))
    assert len(rows(idle, schema.players)) == 8


def test_writers_in_several_processes_are_judged_one_after_another(idle, referee):
    match_id = idle.match_writer.start(referee, as_lines([start()])).match_id

    def flip_first(_):
        try:
            return (
                MatchWriter(idle.database)
                .append(referee, match_id, as_lines([flip("Ana", "?")]))
                .new
            )
        except AgainstTheRules:
            return 0

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(flip_first, range(32))) == 1


def test_a_start_sent_by_many_at_once_makes_one_match(idle, referee):
    lines = as_lines([start(id="table-1")])

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: idle.match_writer.start(referee, lines), range(16)))

    assert len({answer.match_id for answer in answers}) == sum(a.new for a in answers) == 1


def test_an_event_from_another_process_is_seen_before_judging(idle, referee):
    match_id = idle.match_writer.start(referee, as_lines(DUEL[:1])).match_id
    MatchWriter(idle.database).append(referee, match_id, as_lines(DUEL[1:2]))

    assert idle.match_writer.append(referee, match_id, as_lines(DUEL[2:])).events == 4


@given(st.sampled_from([p for p in CONFORMANCE if "legal" in p.stem]).map(events_in), st.data())
def test_a_refused_append_changes_nothing(idle, referee, log, data):
    cut = data.draw(st.integers(1, min(len(log) - 1, 40)))
    match_id = idle.match_writer.start(referee, as_lines(log[:cut])).match_id
    before = rows(idle, club_table), rows(idle, texts)
    spoiled = [*log[cut : cut + 3], *data.draw(damaged(log[-2:])), event("undo", event=1)]
    lines = list(enumerate((json.dumps(one).encode() for one in spoiled), 1))

    with pytest.raises((AgainstTheRules, MalformedLog, Conflict)):
        idle.match_writer.append(referee, match_id, lines)

    assert (rows(idle, club_table), rows(idle, texts)) == before
    assert report(idle, match_id) == audit(*log[:cut])
    assert idle.match_writer.append(referee, match_id, as_lines(log[cut : cut + 3])).new


def test_a_refused_start_leaves_no_guests(idle, referee):
    before = everything(idle)

    with pytest.raises(MalformedLog, match="no player nobody"):
        idle.match_writer.start(
            referee, as_lines([start(players=["Ana", {"name": "B", "id": "nobody"}])])
        )

    assert everything(idle) == before


def test_a_retry_is_recognised_when_another_process_stored_it(idle, referee):
    match_id = idle.match_writer.start(referee, as_lines(DUEL)).match_id
    again = as_lines([dispute(4, id="once")])
    first = MatchWriter(idle.database).append(referee, match_id, again)

    second = idle.match_writer.append(referee, match_id, again)

    assert (second.new, second.receipt) == (0, first.receipt)


def test_another_opening_of_a_sqlite_file_waits_until_the_whole_turn_is_over(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    url = f"sqlite:///{tmp_path / 'tablelog.sqlite3'}"
    with closing(Database(url)) as one, closing(Database(url)) as other:
        with one.turn(), pytest.raises(OperationalError, match="locked"), other.writing():
            pytest.fail("It wrote while the other could be checkpointing")
        with other.writing() as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1
