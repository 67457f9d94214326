"""A dealt table that a tournament can trust: who came, who may end it, and its seed."""

import pytest

from events.dealing.table import NEVER_GATHERED_AFTER, WAITS_FOR_LATECOMERS
from service.auth import tokens
from tests.support.clients import Client
from tests.support.forms import Browser
from tests.support.leagues import end, found
from tests.support.tables import PLAIN, Dealt
from tests.support.tournaments import Day, seats


@pytest.fixture
def day(club):
    day = Day(club, ["Ana", "Ben", "Eli"], options=PLAIN, table_size=3, cut=0, dealt=True)
    day.begin()
    return day


@pytest.fixture
def table(app, day, monkeypatch):
    monkeypatch.setattr("events.dealing.table.COUNTDOWN", 0)
    return Dealt.of_a_day(app, day)


def types(club, table):
    return [event["type"] for event in club.viewer.get(f"{table.match}/events").json["events"]]


def archive(day, method="PUT"):
    return day.club.organiser.call(method, f"{day.league}/archive")


def wait(running, monkeypatch, ms):
    was = running.tables.clock
    monkeypatch.setattr(running.tables, "clock", lambda: was() + ms)


def test_whoever_never_came_is_a_no_show(club, day, table, running, monkeypatch):
    table.gather(0, 1)
    [shown] = day.tables
    assert (shown["waiting"], [s["missing"] for s in shown["seats"]]) == (
        True,
        [False, False, True],
    )
    wait(running, monkeypatch, WAITS_FOR_LATECOMERS)
    table.make(0, "begin")
    table.make(0, "flip")

    club.referee.post(f"{table.match}/events", {"type": "stop"})
    table.seats[0].get(table.path)

    [shown], absentee = day.tables, seats(shown)[2]
    assert [seat["no_show"] for seat in shown["seats"]] == [False, False, True]
    assert (day.column("points")[absentee], day.column("status")[absentee]) == (0, "no_show")
    day.do("reversal", player=absentee, change="no_show")
    assert not day.tables[0]["seats"][2]["no_show"]


def test_a_slip_cannot_call_time_and_an_officials_call_confirms_nobody(
    app, club, day, table, running
):
    table.gather(0, 1, 2)
    with running.database.writing(club.id) as connection:
        holder = tokens.holder_of(connection, club.referee.headers["Authorization"].split()[1])
        slip = Client(app, tokens.link_table(connection, holder, table.id, "R1 T1"))

    for ending in ({"type": "stop"}, {"type": "result", "places": {seats(day.tables[0])[0]: 1}}):
        assert "Only an official" in slip.post(f"{table.match}/events", ending).json["detail"]
    assert table.seats[0].post(f"{table.match}/events", {"type": "stop"}).status_code == 403
    table.make(0, "flip")
    club.referee.post(f"{table.match}/events", {"type": "stop", "note": "The round is over"})
    table.seats[0].get(table.path)

    assert slip.post(f"{table.match}/events", {"type": "undo", "event": 3}).status_code == 409
    assert day.tables[0]["state"] == "submitted"
    assert "stopped early" in Browser(app, club.viewer).get(table.match).text
    for seat, name in zip(table.seats, seats(day.tables[0]), strict=True):
        seen = {"player": name, "events": len(types(club, table))}
        assert seat.post(f"{table.match}/confirmations", seen).status_code < 300
    assert day.tables[0]["state"] == "confirmed"


@pytest.mark.parametrize("has_begun", [True, False])
def test_all_the_players_together_end_it_and_are_confirmed(club, day, table, has_begun):
    table.gather(0, 1, 2)
    if has_begun:
        table.make(0, "flip")

    for seat in range(3):
        assert day.tables[0]["state"] == "playing"
        table.send(seat, {"type": "call_time", "id": "enough", "seen": 1})

    assert types(club, table)[-1] == "reveal"
    assert (
        (day.tables[0]["state"] == "confirmed") is any(day.column("points").values()) is has_begun
    )


def test_a_seat_calls_a_referee_and_disputes_for_its_own_player_alone(club, day, table):
    table.gather(0, 1, 2)
    table.make(0, "flip")
    own, other, _ = seats(day.tables[0])
    dispute = {"type": "dispute", "event": 2, "reason": "The card was bent"}

    assert table.seats[0].call("PUT", f"{table.match}/call").status_code == 204
    assert table.seats[0].post(f"{table.match}/events", dispute | {"by": other}).status_code == 403
    assert table.seats[0].post(f"{table.match}/events", dispute | {"by": own}).status_code == 201

    assert (day.tables[0]["calling"], day.tables[0]["state"]) == (True, "disputed")
    table.make(1, "flip")


@pytest.mark.parametrize("closing", ["seal", "archive", "reseat"])
def test_the_seed_is_revealed_before_a_tournament_closes_its_match(club, day, table, closing):
    if closing == "reseat":
        day.do("people", change="check_in", players=["Fay"])
        day.do("move", player="Fay", table=1)
    else:
        day.do("result", table=1, places=[1, 2, 3])
        day.do("seal") if closing == "seal" else archive(day)

    assert types(club, table)[-1] == "reveal"


def test_the_seed_is_revealed_before_a_season_ends(app, club):
    league, table = found(club), Dealt(app, club.scorer)
    table.seats[1].get(table.path)
    table.make(0, "flip")
    club.scorer.post(f"{table.match}/events", {"type": "stop"})

    end(club, league)

    assert types(club, table)[-1] == "reveal"


def test_the_tables_of_an_archived_tournament_go_on_when_it_is_brought_back(club, day, table):
    table.gather(0, 1, 2)
    table.make(0, "flip")
    assert archive(day).status_code < 300
    held = table.seats[1].get(table.path).json
    assert (held["moves"], held["view"]["archived"]) == ([], True)

    archive(day, "DELETE")

    table.make(1, "flip")


@pytest.mark.parametrize("came", [(), (1, 2)])
def test_a_paper_slip_stands_whoever_opened_their_seat(club, day, table, came):
    table.gather(*came)

    day.do("result", table=1, places=[1, 2, 3])
    club.viewer.get(table.path)

    [shown] = day.tables
    assert (shown["state"], [seat["place"] for seat in shown["seats"]]) == ("confirmed", [1, 2, 3])


def test_a_substitute_is_no_no_show_for_the_seat_that_was_left_empty(club, day, table):
    table.gather(0, 1)
    day.do("people", change="substitution", players=[seats(day.tables[0])[2]], substitute="Fay")

    club.referee.post(f"{table.match}/events", {"type": "stop"})
    table.seats[0].get(table.path)

    assert all(entry["present"] for entry in day.now["entries"])


def test_time_in_the_archive_does_not_count_against_a_table(club, day, table, running, monkeypatch):
    archive(day)
    club.viewer.get(table.path)
    wait(running, monkeypatch, 2 * NEVER_GATHERED_AFTER)

    archive(day, "DELETE")

    assert table.offered(0, "ready")


def test_a_seats_link_follows_its_player_to_a_mended_table(app, club, day, table):
    own = seats(day.tables[0])[1]
    day.do("people", change="check_in", players=["Fay"])

    day.do("move", player="Fay", table=1)

    assert (
        "Go to your new seat" in Browser(app).get(f"/seat/{table.tokens[1]}/{table.id}/ending").text
    )
    now = table.seats[1].get(f"/tables/{day.tables[0]['match']}").json
    assert now["moves"] == [{"type": "ready", "player": own}]


def test_the_desks_walkover_stands_though_its_winner_never_opened_her_seat(club, day, table):
    winner, *others = seats(day.tables[0])

    day.do("people", change="no_show", players=others)
    club.viewer.get(table.path)

    assert (day.column("points")[winner], types(club, table)[-1]) == (5, "reveal")


def test_an_edit_places_the_others_and_leaves_the_dealers_no_show(club, day, table):
    one, other, absentee = seats(day.tables[0])
    table.gather(0, 1)
    club.referee.post(f"{table.match}/events", {"type": "stop"})
    table.seats[0].get(table.path)
    club.referee.post(f"{table.match}/reinstatement", {"reason": "Played with real cards"})
    results = [{"player": other, "place": 1}, {"player": one, "place": 2}, {"player": absentee}]

    edited = club.referee.post(f"{table.match}/edit", {"reason": "Slip", "results": results})

    assert edited.status_code < 300, edited.json
    assert day.column("points") == {other: 5, one: 3, absentee: 0}
    day.do("seal")
    assert day.bundle()
