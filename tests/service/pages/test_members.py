"""Members' own phones: joining, their own matches, tournaments and club nights."""

import re

import pytest

from events.ledger.verify import read_bundle, verify
from tests.support.clients import Client
from tests.support.editing import edit, finishers
from tests.support.forms import Browser
from tests.support.leagues import end, found, played, player, points
from tests.support.logs import DUEL, dispute, event, ruling, start
from tests.support.members import asking, member
from tests.support.tables import Dealt
from tests.support.tournaments import NAMES, Day, match_of, seats


def front(phone):
    return phone.get("/").text


def test_a_request_opens_nothing_until_it_is_approved_and_shows_one_number_to_both(club):
    club.scorer.record(played("Ana Ben"))
    phone, request = asking(club, " ana ")
    secret = Client(club.app, phone.http.get_cookie("tablelog-asked").value)

    assert str(request["number"]) in phone.get(f"/clubs/{club.id}/me").text
    assert request["player"] == player(club, "Ana")
    assert [phone.get("/matches").status_code, secret.get("/matches").status_code] == [401, 401]
    club.organiser.delete(f"/tokens/{request['id']}")
    assert "was declined" in phone.get(f"/clubs/{club.id}/me").text
    assert club.organiser.call("PUT", f"/phones/{request['id']}", {}).status_code == 404


def test_a_member_records_and_speaks_only_for_themselves(club):
    ana, theirs = member(club, "Ana").api, club.scorer.record(played("Ben Cho")[:1])
    own = ana.record(played("Ana Ben"))

    refused = [
        ana.post("/matches", played("Ben Cho")),
        ana.post("/matches", [*played("Ana Ben"), dispute(2, by="Ben")]),
        ana.post(f"{theirs}/events", event("result", places={"Ben": 1})),
        ana.post(f"{own}/confirmations", {"player": "Ben", "events": 2}),
        ana.post(f"{own}/events", dispute(2, by="Ben")),
        ana.post("/night/presence", {"arrived": ["Ben"]}),
        ana.post("/catalogue", {"shapes": ["ring"]}),
    ]

    assert [answer.status_code for answer in refused] == [403] * len(refused)
    assert len(club.viewer.get("/matches").json["matches"]) == 2
    assert ana.post(f"{own}/events", event("undo", event=2)).status_code == 201


def test_a_member_cannot_rewrite_a_result_that_someone_else_recorded(club):
    match, ben = club.scorer.record(played("Ana Ben")), member(club, "Ben").api

    assert (
        "Dispute it instead" in ben.post(f"{match}/events", event("undo", event=2)).json["detail"]
    )
    assert ben.post(f"{match}/events", dispute(2, by="Ben")).status_code == 201
    statement = {"dispute": 3, "by": "Ana", "text": "I cheated"}
    assert ben.post(f"{match}/statements", statement).status_code == 403
    assert "Ben, on their own phone" in Browser(club.app, club.viewer).get(match).text


def test_the_record_tells_an_own_phone_from_a_tap_on_the_scorers(club):
    league, ana, ben = found(club), member(club, "Ana"), member(club, "Ben")
    match = ana.api.record(played("Ana Ben Cho"))
    assert ["Is this result right?" in front(phone) for phone in (ana, ben)] == [False, True]

    club.scorer.post(f"{match}/confirmations", {"player": "Cho", "events": 2})
    ben.post(f"{match}/confirm", {"player": "Ben", "events": 2, "then": "home"})

    assert club.viewer.get(f"{match}/confirmations").json == {
        "players": ["Ana", "Ben", "Cho"],
        "confirmed": True,
        "on_their_own_phones": ["Ana", "Ben"],
    }
    assert "Is this result right?" not in front(ben)
    assert "<b>2</b> / 3" in front(ben)
    for link in set().union(*map(ben.links, ("/", league, match, "/club", "/night", "/matches"))):
        assert ben.get(link).status_code in (200, 303), link


def test_a_scorer_who_plays_keeps_the_role_and_a_second_device_is_the_same_player(club):
    scorer, request = asking(club, "Sam", Browser(club.app, club.scorer))
    club.organiser.call("PUT", f"/phones/{request['id']}", {})
    (tablet := Browser(club.app)).post(scorer.link_from("/club/devices"), {"name": "Sam"})

    phones = club.organiser.get("/phones").json["phones"]

    assert [(one["player"], one["role"]) for one in phones] == [("Sam", "scorer")] * 2
    club.organiser.delete(f"/phones/{phones[1]['id']}")
    assert ["<h1>Sam " in front(one) for one in (scorer, tablet)] == [True, False]
    assert tablet.get("/matches/new").status_code == 200


def test_a_phone_follows_a_merge_and_is_signed_out_by_an_erasure(club):
    match, annie = club.scorer.record(played("Ana Ben")), member(club, "Annie")
    ana = player(club, "Ana")
    club.organiser.call("PUT", f"/players/{player(club, 'Annie')}/merge", {"into": ana})
    assert (
        annie.api.post(f"{match}/confirmations", {"player": "Ana", "events": 2}).status_code == 200
    )

    club.organiser.delete(f"/players/{ana}")

    assert annie.api.get("/matches").status_code == 401
    assert (
        "Annie" not in club.viewer.get(f"{match}/events").text + club.organiser.get("/tokens").text
    )


def test_what_stands_in_for_an_erased_name_is_shown_in_korean_and_sent_back_in_english(club):
    league, match = found(club), club.scorer.record([*played("Ana Ben"), dispute(2, by="Ana")])
    club.organiser.delete(f"/players/{player(club, 'Ana')}")
    points(club, league)
    browser, korean = Browser(club.app, club.referee), {"Accept-Language": "ko"}

    for path in (league, match, f"{match}/score", f"{match}/rule?dispute=3", "/players", "/"):
        shown = re.sub(r"<[^>]*>", "", browser.get(path, headers=korean).text)
        assert not re.search(r"Erased player|Player \d|\[erased", shown), path
    assert 'value="Player 1">플레이어 1' in browser.get(f"{match}/score", headers=korean).text


def test_members_register_and_check_in_until_the_first_round_is_seated(club):
    day, zed = Day(club, self_entry=True, starts="2999-01-01"), member(club, "Zed")

    def enter(change):
        return zed.post(f"{day.path}/own-entry", {"change": change}).status_code

    assert [enter(change) for change in ("entry", "withdrawal", "entry", "check_in")] == [
        303
    ] * 3 + [409]
    assert day.column("status", "entries")["Zed"] == "entry"
    club.organiser.patch(day.path, {"starts": None})
    assert (enter("check_in"), enter("disqualification")) == (303, 422)
    table = next(table["table"] for table in day.begin() if "Zed" in seats(table))
    assert f"<b>Table {table}</b>" in front(zed)
    assert enter("withdrawal") == 409


def test_a_slip_opens_its_own_private_tournament_and_shows_the_clock_and_the_answer(club):
    day, other = Day(club), Day(club, name="Other")
    [first, second] = day.begin()
    match, phone = f"/matches/{first['match']}", Browser(club.app)
    phone.get(Browser(club.app, club.scorer).link_from(f"{match}/link"))
    day.do("extra-time", table=1, minutes=2)
    phone.post(f"{match}/call", {"waiting": "yes"})
    phone.post(f"{match}/call")
    assert "has answered" not in phone.get(f"{match}/score").text

    phone.post(f"{match}/call", {"waiting": "yes"})
    day.do("answer", table=1)

    page = phone.get(f"{match}/score").text
    assert ("has answered" in page, 'data-seconds="1920"' in page) == (True, True)
    paths = (day.path, other.path, f"/matches/{second['match']}")
    assert [phone.get(path).status_code for path in paths] == [200, 404, 404]


@pytest.mark.parametrize("seating", ["mixed", "swiss"])
def test_a_player_stays_at_a_fixed_table_and_the_day_still_verifies(club, seating):
    day = Day(club, NAMES, table_size=2, seating=seating)
    for name, table in (("Ana", 3), ("Ben", 1)):
        day.do("fixed-table", player=name, table=table)
    assert day.ask("fixed-table", player="Cho", table=3).status_code == 409

    for _ in range(3):
        tables = day.play()
        assert [match_of(tables, name)[9:] for name in ("Ben", "Ana")] == [
            t["match"] for t in tables[::2]
        ]

    day.do("seal")
    assert day.bundle().bundle.result["sealed"]


def test_a_night_seats_whoever_is_free_once_and_ends_in_a_recap(club):
    club.scorer.record(played("Old Timer"))
    club.organiser.post("/games", {"name": "Golf", "lowest_wins": True})
    club.scorer.post("/night/presence", {"arrived": [*NAMES[:5], "Zed"]})
    club.scorer.post("/night/presence", {"left": ["Zed"]})
    offered = re.findall(
        r'aria-pressed="false"[^>]*>(\w+)', Browser(club.app, club.scorer).get("/matches/new").text
    )
    assert offered[:5] == NAMES[:5]

    def draw():
        return club.scorer.post("/night/draw", {"game": "Golf", "table_size": 3})

    drawn = draw().json
    assert sorted(map(len, drawn["tables"])) == [2, 3]
    night, again = (club.scorer.post("/night/tables", drawn) for _ in range(2))
    assert [night.status_code, again.status_code, draw().status_code] == [201, 409, 409]

    assert sorted(one["table"] for one in night.json["matches"]) == [1, 2]
    pair = next(one for one in night.json["matches"] if len(one["players"]) == 2)
    low, high = (one["name"] for one in pair["players"])
    club.scorer.post(f"/matches/{pair['id']}/events", event("result", scores={low: 70, high: 90}))
    assert [set(table) for table in draw().json["tables"]] == [{p["id"] for p in pair["players"]}]
    recap = club.scorer.post("/night/end").json
    assert [row["player"] for row in recap["standings"]] == [low, high]
    assert club.viewer.get("/night").json["ended"]


def test_a_member_cannot_call_time_on_their_own_dealt_match(app, club):
    ana, table = member(club, "Ana").api, Dealt(app, club.scorer)

    assert ana.post(f"{table.match}/events", event("stop")).status_code == 409


def test_a_member_undoes_nothing_of_a_scorers_or_under_a_ruling_and_takes_no_other_name(club):
    ana, running = member(club, "Ana").api, club.scorer.record(DUEL)
    ruled = ana.record(played("Ana Ben"))
    club.referee.post(f"{ruled}/events", ruling(remedies=[{"forfeit": "Ana"}]))
    as_ben = start("Azul", [{"name": "Ben", "id": player(club, "Ana")}, "Cho"])

    refused = [
        ana.post(f"{running}/events", event("undo", event=4)),
        ana.post(f"{ruled}/events", event("undo", event=2)),
        ana.post("/matches", as_ben),
    ]

    assert [answer.status_code for answer in refused] == [403] * 3


def test_an_import_does_not_bury_a_result_that_waits(club):
    ben = member(club, "Ben")
    club.scorer.record(played("Ana Ben"))

    rows = "".join(f"2025-01-01,{score},1\n" for score in range(2, 50))
    assert club.organiser.post("/imports", data="date,Ana,Ben\n" + rows).status_code == 201

    assert front(ben).count(">Confirm<") == 1


def test_a_name_that_is_one_slip_from_a_players_is_pointed_out(club):
    club.scorer.record(played("이서연 김민준"))
    asking(club, "이 서연")
    organiser = Browser(club.app, club.organiser)

    assert f'value="{player(club, "이서연")}" selected' in organiser.get("/members").text
    assert "another player" in organiser.post("/night/presence", {"names": "김민쥰"}).json["detail"]


def test_a_member_disputes_who_won_and_the_referee_can_take_that_as_it_is(club):
    match, cho = club.scorer.record(played("Ana Ben Cho")), member(club, "Cho")

    cho.post(f"{match}/events/2/dispute", {"by": "Cho", "winner": "Cho", "reason": "I won"})
    Browser(club.app, club.referee).post(
        f"{match}/rule", {"dispute": 3, "option": "mend", "expect": 3}
    )

    scoreboard = club.viewer.get(f"{match}/replay").json["scoreboard"]
    assert [(row["place"], row["player"]) for row in scoreboard] == [
        (1, "Cho"),
        (2, "Ana"),
        (3, "Ben"),
    ]


def test_someone_at_a_tournaments_table_is_not_free(club):
    Day(club, ["Ana", "Ben"]).begin()

    here = club.scorer.post("/night/presence", {"arrived": ["Ana", "Cho"]}).json["here"]

    assert [one["free"] for one in here] == [False, True]


def test_a_match_that_no_opponent_could_confirm_waits_for_a_scorer(club, signed_in):
    league, ana, scorer = found(club), member(club, "Ana"), signed_in(club.scorer)
    path = ana.api.record(played("Ana Ghost"))

    assert (points(club, league), club.viewer.get(path).json["needs_approval"]) == ({}, True)
    assert "once a scorer approves it" in ana.get(f"{path}/score").text
    assert ana.api.post(f"{path}/approval", {"events": 2}).status_code == 403
    assert "wait for a scorer" in end(club, league).json["detail"]
    assert "Waiting for a scorer" in front(scorer)

    assert scorer.post(f"{path}/approve", {"events": 2}).status_code == 303

    assert points(club, league)["Ana"] == 100
    assert "Waiting for a scorer" not in front(scorer)
    assert ana.api.post(f"{path}/events", event("undo", event=2)).status_code == 403
    rematch = ana.post(f"{path}/rematch").location.removesuffix("/score")
    assert club.viewer.get(rematch).json["needs_approval"]
    assert verify(read_bundle(club.viewer.get(f"{league}/bundle").data)).bundle.result["official"]


def test_a_match_in_anothers_place_still_waits_for_its_approval(club):
    log = [start(players=["Ana", "Bo"], detail="summary"), event("foul", player="Bo")]
    path = member(club, "Ana").api.record(log)

    new = edit(club, path, game="Go", results=finishers("Ana", "Bo")).json["id"]

    assert path != f"/matches/{new}"
    assert club.viewer.get(f"/matches/{new}").json["needs_approval"]


def test_a_match_against_another_member_needs_no_approval(club):
    league, ana = found(club), member(club, "Ana")
    member(club, "Ben")

    ana.api.record(played("Ana Ben Guest"))

    assert points(club, league)["Ana"] == 100


@pytest.mark.parametrize("way", ["unlinked", "revoked", "signed out"])
def test_a_match_against_a_phone_that_is_gone_needs_approval(club, way):
    ana, ben = member(club, "Ana"), member(club, "Ben")
    [id] = (p["id"] for p in club.organiser.get("/phones").json["phones"] if p["player"] == "Ben")
    {
        "unlinked": lambda: club.organiser.delete(f"/phones/{id}"),
        "revoked": lambda: club.organiser.delete(f"/tokens/{id}"),
        "signed out": lambda: ben.post("/sign-out"),
    }[way]()

    path = ana.api.record(played("Ana Ben"))

    assert club.viewer.get(path).json["needs_approval"]
    assert "To approve" in Browser(club.app, club.viewer).reads("/matches")
