import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from events.club.roles import Role
from events.games.speedy_pickers import invented_cards
from events.ledger.verify import read_bundle, verify
from service.app import create_app
from service.application.installation import installation
from service.auth import tokens
from service.settings import Settings
from service.wiring import wire
from tests.support.clients import Client
from tests.support.leagues import found, player, standings
from tests.support.logs import dispute, event
from tests.support.servers import eventually
from tests.support.tables import ONE_SHAPE, Dealt

BOTS = [{"name": "Bip", "bot": True}, {"name": "Bop", "bot": "quick"}]


@pytest.mark.parametrize("game", ["jungle-speed", "speedy-pickers"])
def test_a_table_of_bots_plays_to_its_end_at_once(app, club, game):
    table = Dealt(app, club.scorer, game, BOTS, pace=0)

    report = club.viewer.get(f"{table.match}/replay").json

    assert (report["status"], report["findings"], report["unchecked"]) == ("finished", [], [])
    assert club.viewer.get(table.path).json["status"] == "finished"
    assert verify(read_bundle(club.viewer.get(f"{table.match}/bundle").data))


def test_a_match_with_a_bot_counts_in_no_league_also_when_it_is_edited_or_imported(app, club):
    league, table = found(club), Dealt(app, club.scorer, players=["Ana", BOTS[0]])
    table.call_time(club.scorer)

    edited = club.referee.post(
        f"{table.match}/edit",
        {"results": [{"player": "Cho"}, {"player": "Bip"}], "reason": "Not Ana"},
    )
    club.organiser.post("/imports", data=club.viewer.get(f"{table.match}/log").data)

    assert edited.status_code == 200, edited.json
    assert standings(club, league) == []


def test_people_play_to_the_end_and_their_result_and_reactions_count(app, club):
    league, table = found(club), Dealt(app, club.scorer, options=ONE_SHAPE)

    last = table.let_ana_win()

    assert (
        last["status"],
        last["view"]["claim"]["times"]["Ben"] - last["view"]["claim"]["times"]["Ana"],
    ) == ("finished", 40)
    assert standings(club, league)[0]["player"] == "Ana"
    record = club.viewer.get(f"/players/{player(club, 'Ben')}/record").json
    assert record["reactions"]["grabs"] == 1


def test_a_retry_is_harmless_and_a_stale_or_different_move_is_refused(app, club):
    table = Dealt(app, club.scorer)
    flip = table.offered(0, "flip")

    answers = [table.send(0, flip), table.send(0, flip), table.send(0, flip | {"type": "grab"})]
    table.make(1, "flip")
    answers += [table.send(0, flip), table.send(0, flip | {"id": "stale"})]

    assert [answer.status_code for answer in answers] == [200, 200, 409, 200, 409]
    assert club.viewer.get(table.path).json["events"] == 3


def test_a_seats_token_moves_only_that_seat_and_reads_only_that_match(app, club):
    table, other = Dealt(app, club.scorer), Dealt(app, club.scorer)
    flip, ben = table.offered(0, "flip"), table.seats[1]

    refused = [
        table.send(1, flip),
        club.organiser.post(f"{table.path}/moves", flip),
        ben.post(f"{table.match}/events", event("stop")),
        ben.post("/tables", {"game": "jungle-speed", "players": BOTS}),
        ben.get("/players"),
    ]
    hidden = [other.send(0, flip), ben.get(other.path), ben.get(other.match)]

    assert {answer.status_code for answer in refused} == {403}
    assert [answer.status_code for answer in hidden[1:]] == [404, 404]
    assert ben.get(f"{table.match}/replay").json["events"] == 1
    assert club.viewer.get(table.path).json["moves"] == []
    assert "seat" not in {token["kind"] for token in club.organiser.get("/tokens").json["tokens"]}


@pytest.mark.parametrize(
    ("table", "field"),
    [
        ({"game": "Go"}, "game"),
        ({"players": ["Ana"]}, "players"),
        ({"players": ["Ana", {"name": "Bip", "bot": "warp"}]}, "players"),
        ({"options": {"variant": "three-player"}}, "options.variant"),
        ({"pace": -1}, "pace"),
    ],
)
def test_a_table_that_cannot_be_dealt_is_refused_with_the_field(club, table, field):
    answer = club.scorer.post("/tables", {"game": "jungle-speed", "players": BOTS} | table)

    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, field)
    assert club.viewer.get("/matches").json["matches"] == []


def test_nobody_else_moves_for_the_dealer_but_a_scorer_can_call_time(app, club):
    table = Dealt(app, club.scorer)
    table.make(0, "flip")
    meddling = [event("flip", player="Ben", card="a-b"), event("undo", event=2), event("gap")]

    assert {club.referee.post(f"{table.match}/events", one).status_code for one in meddling} == {
        409
    }
    assert club.scorer.post(f"{table.match}/events", dispute(2)).status_code == 201
    table.make(1, "flip")
    club.scorer.post(f"{table.match}/events", event("stop"))

    assert table.seats[0].get(table.path).json["status"] == "finished"
    assert club.viewer.get(f"{table.match}/events").json["events"][-1]["type"] == "reveal"


def test_a_match_that_is_removed_while_it_is_dealt_ends(app, club):
    table = Dealt(app, club.scorer)

    club.referee.post(f"{table.match}/removal", {"reason": "The wrong game"})

    assert table.seats[0].get(table.path).json["status"] == "annulled"


def test_bots_move_by_themselves(app, club):
    table = Dealt(app, club.scorer, players=[BOTS[0], "Ana"], pace=0.05)

    eventually(lambda: club.viewer.get(table.match).json["events"] > 1)

    assert table.tokens[0] is None
    assert (
        club.viewer.get(f"{table.match}/events").json["events"][1]["recorded_by"]["id"] == "dealer"
    )


def test_a_whole_catalogue_is_dealt_from_and_else_the_invented_set(app, club):
    def first_card():
        view = (
            (table := Dealt(app, club.scorer, "speedy-pickers"))
            .seats[0]
            .get(table.path)
            .json["view"]
        )
        return view["invented"], view["faces"][0]["id"].startswith("invented-")

    club.scorer.post("/catalogue", {"cards": invented_cards.DEALS[1:]})
    assert first_card() == (True, True)
    club.scorer.post("/catalogue", {"cards": invented_cards.DEALS[:1]})
    assert first_card() == (False, False)


def test_the_feed_sends_each_change_and_ends_when_the_seats_maker_is_revoked(app, club):
    made = club.organiser.post("/tokens", {"role": "scorer"}).json
    table = Dealt(app, Client(app, made["token"]))

    with table.seats[1].get(f"{table.path}/feed", buffered=False) as feed:
        table.make(0, "flip")
        club.organiser.delete(f"/tokens/{made['id']}")
        messages = [json.loads(chunk[6:]) for chunk in feed.response if chunk.startswith(b"data")]

    assert [(one["events"], len(one["moves"])) for one in messages] == [(1, 1), (2, 2)]


def test_two_servers_deal_one_table(postgresql, tmp_path):
    settings = Settings(tmp_path, postgresql.new_database(), rate_limit=0)
    with wire(settings) as one, wire(settings) as other, one.projecting(), other.projecting():
        with one.database.writing() as connection:
            token = tokens.issue(connection, one.first_club.id, Role.ORGANISER)
        apps = create_app(one), create_app(other)
        api = Client(apps[0], token)
        table = Dealt(
            apps[0], api, players=["Ana", "Ben", *BOTS], pace=0, options={"deck": {"shapes": 3}}
        )

        def play(seat, app):
            """Each seat has a phone at each server, and both send the same moves."""
            phone, statuses = Client(app, table.tokens[seat]), set()
            while (now := phone.get(table.path).json)["status"] == "playing" and now["events"] < 40:
                for move in (move for move in now["moves"][:1] if move["type"] != "grab"):
                    sent = move | {"id": f"{move['type']}{now['events']}", "seen": now["events"]}
                    statuses.add(phone.post(f"{table.path}/moves", sent).status_code)
            return statuses

        with ThreadPoolExecutor(4) as phones:
            statuses = set().union(*phones.map(play, (0, 0, 1, 1), apps * 2))
        api.post(f"{table.match}/events", event("stop"))
        api.get(table.path)
        report = api.get(f"{table.match}/replay").json

    assert 200 in statuses <= {200, 409}
    assert (report["status"], report["findings"]) == ("finished", [])


def test_until_the_reveal_no_answer_backup_or_export_holds_the_seed(tmp_path):
    with wire(Settings(tmp_path / "data", rate_limit=0)) as tablelog, tablelog.projecting():
        with tablelog.database.writing() as connection:
            token = tokens.issue(connection, tablelog.first_club.id, Role.ORGANISER)
        api = Client(app := create_app(tablelog), token)
        table = Dealt(app, api)
        table.make(0, "flip")
        paths = [
            table.path,
            "/club/log",
            *(table.match + end for end in ("/events", "/replay", "/bundle")),
        ]
        given = [api.get(path).data for path in paths]
        installation.back_up(tablelog, tmp_path / "backup.zip")
        installation.send_club(tablelog, tmp_path / "club.zip")
        for name in ("backup.zip", "club.zip"):
            with zipfile.ZipFile(tmp_path / name) as archive:
                given += map(archive.read, archive.namelist())
        api.post(f"{table.match}/events", event("stop"))
        api.get(table.path)
        seed = api.get(f"{table.match}/events").json["events"][-1]["seed"]

    assert [
        data[:30] for data in given if seed.encode() in data or bytes.fromhex(seed) in data
    ] == []
