"""A fact about a match is a field of its own, and means the same on every path."""

import json

import pytest

from events.ledger.account import Account
from events.ledger.verify import read_bundle, verify
from tests.support.editing import edit
from tests.support.forms import Browser
from tests.support.leagues import end, found, played, points
from tests.support.logs import event, ruling, start
from tests.support.tables import ONE_SHAPE, Dealt
from tests.support.tournaments import Day

VOUCHED = "The deal matches the seed that was fixed before play"


def proved(club, path):
    return verify(read_bundle(club.viewer.get(f"{path}/bundle").data))


def redate(club, match):
    return edit(club, match, played="2026-03-06")


def replace_the_start(club, match):
    first = json.loads(club.viewer.get(f"{match}/log").data.splitlines()[0])
    plain = {key: first[key] for key in ("type", "game", "players", "options")}
    changes = [{"replace": 1, "with": plain}]
    return club.referee.post(f"{match}/events", ruling(changes=changes))


@pytest.mark.parametrize("change", [redate, replace_the_start])
def test_a_match_with_a_bot_stays_out_of_a_season_whatever_becomes_of_its_start(app, club, change):
    league = found(club, published=True)
    club.scorer.record(played("Ana Ben"))
    table = Dealt(app, club.scorer, players=["Cho", {"name": "Bip", "bot": True}])
    table.call_time(club.scorer)

    assert change(club, table.match).status_code < 300
    assert club.visitor.get(table.match).status_code == 401
    assert end(club, league).status_code == 204

    assert points(club, league) == {"Ana": 100, "Ben": 0}
    assert len(proved(club, league).bundle.result["provisional"]) == 2
    assert len(club.viewer.get("/club/events").json["events"][-1]["table"]) == 2


def test_a_scorer_cannot_undo_a_result_that_a_referee_has_ruled_on(club):
    match = club.scorer.record(played("Ana Ben"))
    club.referee.post(f"{match}/events", ruling(remedies=[{"places": {"Ben": 1, "Ana": 2}}]))

    refusal = club.scorer.post(f"{match}/events", event("undo", event=2))

    assert (refusal.status_code, "has ruled since" in refusal.json["detail"]) == (403, True)
    assert club.referee.post(f"{match}/events", event("undo", event=2)).status_code == 201


def test_an_id_makes_no_walkover(club):
    day = Day(club, ["Ana", "Ben"], cut=0)
    match = f"/matches/{day.begin()[0]['match']}"
    decided = ruling(id="walkover-1", remedies=[{"places": {"Ana": 1, "Ben": 2}}])

    assert club.referee.post(f"{match}/events", decided).status_code == 201

    assert day.tables[0]["source"] == "ruling"
    assert day.bundle()


def test_an_id_takes_over_no_rematch_seats_no_table_and_brings_no_bot(app, club):
    league, first = found(club), club.scorer.record(played("Ana Ben"))
    ids = [f"after-{first.split('/')[-1]}", "night-3-x", "dealt-with-bots-x"]
    others = [
        club.scorer.record([start("Go", ["Cho", "Dee"], id=id), event("result", places={"Cho": 1})])
        for id in ids
    ]

    rematch = Browser(app, club.scorer).post(f"{first}/rematch").location.removesuffix("/score")

    assert rematch not in others
    assert [club.viewer.get(one).json["table"] for one in others] == [None] * 3
    assert points(club, league)["Cho"] == 300
    assert len(proved(club, league).replayed.reports) == 4


def test_only_a_deal_that_the_dealer_recorded_is_vouched_for(app, club):
    (table := Dealt(app, club.scorer, options=ONE_SHAPE)).let_ana_win()
    first, *rest = map(json.loads, club.viewer.get(f"{table.match}/log").data.splitlines())
    copy = club.scorer.record([first | {"id": "copy"}, *rest])

    def vouching(match):
        said = " ".join(map(str, Account(proved(club, match)).proved()))
        page = Browser(app, club.viewer).get(match).text
        return "came out just as they were shuffled" in page, VOUCHED in said

    assert (vouching(table.match), vouching(copy)) == ((True, True), (False, False))


def test_a_log_that_arrives_with_its_date_mended_counts_in_the_season_of_that_date(club):
    league, log = found(club, starts="2026-06-01", ends="2026-06-30"), played("Ana Ben")
    changes = [{"replace": 1, "with": log[0] | {"played": "2026-06-10"}}]
    club.referee.record([*log, ruling(changes=changes)])

    assert len(proved(club, league).replayed.reports) == 1
    assert end(club, league).status_code == 204
    assert points(club, league) == {"Ana": 100, "Ben": 0}


def test_a_finished_table_of_a_club_night_leads_back_to_the_night(app, club):
    club.scorer.post("/night/presence", {"arrived": ["Ana", "Ben"]})
    drawn = club.scorer.post("/night/draw", {"game": "Azul", "table_size": 2}).json
    seated = f"/matches/{club.scorer.post('/night/tables', drawn).json['matches'][0]['id']}"
    club.scorer.post(f"{seated}/events", event("result", places={"Ana": 1}))
    other = club.scorer.record(played("Ana Ben"))

    pages = [Browser(app, club.scorer).get(f"{one}/score").text for one in (seated, other)]

    assert ['class="button big" href="/night"' in page for page in pages] == [True, False]


def test_no_ruling_but_a_walkover_changes_the_log_of_a_table_that_is_being_dealt(app, club):
    table = Dealt(app, club.scorer)
    stopping = ruling(changes=[{"insert_after": 1, "event": event("stop")}])

    assert club.referee.post(f"{table.match}/events", stopping).status_code == 409
