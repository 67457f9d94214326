"""Access and bundles need no worker, and a follower of the log misses no decision."""

import json

import pytest
from sqlalchemy import delete

from events.ledger.verify import read_bundle, verify
from projections.leagues.standings import league_matches
from service.app import create_app
from tests.support.clients import Club
from tests.support.leagues import mentions
from tests.support.logs import DUEL, event, ruling
from tests.support.streams import next_message

FINISHED = [*DUEL, event("stop")]


@pytest.fixture
def unprojected(idle):
    return Club(create_app(idle), idle)


def test_a_match_is_open_exactly_while_it_counts_in_a_published_league(unprojected):
    club = unprojected
    league = club.organiser.post("/leagues", {"name": "Spring", "published": True}).json["id"]
    match = f"/matches/{club.scorer.post('/matches', DUEL).json['id']}"
    changes = [
        lambda: None,
        lambda: club.scorer.post(f"{match}/events", event("stop")),
        lambda: club.organiser.delete(f"/leagues/{league}{match}"),
        lambda: club.organiser.call("PUT", f"/leagues/{league}{match}"),
        lambda: club.organiser.patch(f"/leagues/{league}", {"published": False}),
        lambda: club.organiser.patch(f"/leagues/{league}", {"published": True}),
        lambda: club.referee.post(f"{match}/events", ruling(remedies=[{"annul": True}])),
    ]

    seen = [(change(), club.visitor.get(f"{match}/log").status_code)[1] for change in changes]

    assert seen == [401, 200, 401, 200, 401, 200, 401]


def test_a_leagues_bundle_is_whole_when_its_projection_is_not(club, running):
    league = club.organiser.post("/leagues", {"name": "Spring"}).json["id"]
    for log in (FINISHED, FINISHED, DUEL):
        club.scorer.record(log)
    table = club.viewer.get(f"/leagues/{league}/standings").json["standings"]
    with running.database.writing() as connection:
        connection.execute(delete(league_matches).filter_by(league_id=league))

    bundle = read_bundle(club.viewer.get(f"/leagues/{league}/bundle").data)

    verify(bundle)
    assert [row["played"] for row in bundle.result["provisional"]] == [2] * len(table)


def test_a_confirmation_reaches_the_other_phones(club):
    path = club.scorer.record(FINISHED)

    with club.viewer.get(f"{path}/feed") as stream:
        next_message(stream, "event: scoreboard")
        club.scorer.post(f"{path}/confirmations", {"player": "Ben", "events": 5})

        assert next_message(stream, "event: confirmations")[1]["players"] == ["Ben"]


def test_every_kind_of_append_is_announced_once_it_is_committed(idle, unprojected):
    club, heard = unprojected, []
    idle.database.listen(lambda club_id, about: heard.append(about))

    match = club.scorer.post("/matches", DUEL).json["id"]
    club.scorer.post(f"/matches/{match}/events", event("stop"))
    club.scorer.post(f"/matches/{match}/confirmations", {"player": "Ben", "events": 5})
    club.organiser.patch(f"/matches/{match}", {"published": True})
    refused = club.organiser.patch("/club", {"name": "Ours", "time_zone": "Nowhere"})

    assert (refused.status_code, heard) == (422, [match, match, match, club.id])


def test_publishing_and_edits_to_players_are_events_that_hold_only_ids(club):
    path = club.scorer.record(FINISHED)
    league = club.organiser.post("/leagues", {"name": "Spring", "published": True}).json["id"]
    eli = club.organiser.post("/players", {"name": "Eli"}).json["id"]
    for aliases in (["E."], ["E.", "Eli"]):  # The second time changes nothing.
        club.organiser.patch(path, {"published": True})
        renamed = club.organiser.patch(f"/players/{eli}", {"name": "Elias", "aliases": aliases})
        assert renamed.json["aliases"] == ["E.", "Eli"]

    events = club.viewer.get("/club/events").json["events"][1:]

    about = [(e["type"], e.get("league") or e.get("match") or e["player"]) for e in events]
    assert about == [
        ("publication", league),
        ("player", eli),
        ("publication", path.split("/")[-1]),
        ("player_edit", eli),
    ]
    assert not mentions(json.dumps(events), "Eli")
