"""Mending the players or the game appends to the same match."""

import json
from contextlib import nullcontext

import pytest

from events.formats.lines import MalformedLog
from events.games.simulation import simulate
from events.ledger.verify import read_bundle, verify
from events.store.repository import Repository
from tests.support.editing import board, edit, finishers
from tests.support.leagues import found, mentions, played, player, points
from tests.support.logs import PLAYERS, audit, claim, dispute, event, ruling, start
from worker.webhooks.notices import notices_in

LIVE = [
    start(detail="summary"),
    claim("Ben", against=["Ana"]),
    claim("Ben", against=["Cho"]),
    event("result", places={"Ben": 1, "Ana": 2, "Cho": 3, "Dee": 4}),
]


def history(club, path):
    return club.viewer.get(f"{path}/events").json["events"]


def report(club, path):
    return club.viewer.get(f"{path}/replay").json


def log_of(club, path):
    return [json.loads(line) for line in club.viewer.get(f"{path}/log").data.splitlines()]


def renamed(old, new):
    return [{"player": new if name == old else name} for name in PLAYERS]


EDITS = {
    "replaced": {"results": finishers("Eli", "Ana", "Cho", "Dee")},
    "added": {"results": finishers("Ben", "Eli", "Ana", "Cho", "Dee")},
    "taken out": {"results": finishers("Ben", "Ana", "Cho")},
    "both": {
        "results": [*finishers("Eli", instead_of="Ben"), {"player": "Ana"}, {"player": "Cho"}]
    },
}


@pytest.mark.parametrize("change", EDITS)
def test_history_open_disputes_and_tallies_outlast_a_change_of_players(club, change):
    league, path = found(club), club.scorer.record([*LIVE, dispute(2, "Ana"), dispute(3, "Dee")])
    club.organiser.post(f"{path}/events", ruling(dispute=5, decision="rejected"))
    club.scorer.post(f"{path}/statements", {"dispute": 6, "by": "Dee", "text": "I saw it"})
    before, wanted = history(club, path), [one["player"] for one in EDITS[change]["results"]]

    answer = edit(club, path, **EDITS[change])

    assert (f"/matches/{answer.json['id']}", answer.json["supersedes"]) == (path, False)
    assert history(club, path)[: len(before)] == before
    now = report(club, path)
    assert [line["player"] for line in now["scoreboard"]] == wanted
    assert now["scoreboard"][0]["duels_won"] == 2
    assert [one["status"] for one in now["disputes"]] == ["rejected", "open"]
    assert club.viewer.get(f"{path}/statements").json["statements"][0]["by"] == "Dee"
    assert set(points(club, league)) == set(wanted)
    assert club.viewer.get("/matches?needs_referee=true").json["matches"][0]["id"] in path
    assert audit(*log_of(club, path)) == now
    bundle = verify(read_bundle(club.viewer.get(f"{path}/bundle").data)).bundle
    assert list(bundle.events.values()) == [log_of(club, path)]
    assert club.viewer.http.get(path, headers=club.viewer.headers).status_code == 200


@pytest.mark.parametrize("change", EDITS)
def test_an_amended_log_can_be_sent_again_or_anew(club, change):
    path = club.scorer.record(sent := [LIVE[0] | {"id": "one"}, *LIVE[1:]])
    edit(club, path, **EDITS[change])
    whole = log_of(club, path)

    assert [club.referee.post("/matches", log).status_code for log in (sent, whole)] == [200, 200]
    assert club.referee.post("/matches", [*whole, dispute(2, "Ana")]).status_code == 409
    copy = club.referee.record([whole[0] | {"id": "two"}, *whole[1:]])
    assert (report(club, copy), log_of(club, copy)[1:]) == (report(club, path), whole[1:])


def test_part_of_the_history_reads_as_the_whole_does(club):
    path = club.scorer.record(LIVE[:2])
    edit(club, path, results=renamed("Ben", "Eli"))
    edit(club, path, results=[*renamed("Ben", "Eli"), {"player": "Fay"}])
    club.scorer.post(f"{path}/events", claim("Fay", against=["Eli"]))

    whole = history(club, path)

    assert (whole[1]["player"], whole[4]["against"]) == ("Ben", ["Eli"])
    for after in range(5):
        assert club.viewer.get(f"{path}/events?after={after}").json["events"] == whole[after:]
    assert club.viewer.get(f"{path}/replay?at=2").json["scoreboard"][1]["player"] == "Ben"


def test_an_entry_under_the_former_name_lands_on_the_seat(club):
    path = club.scorer.record(LIVE[:1])
    edit(club, path, results=renamed("Ben", "Eli"))

    assert club.scorer.post(f"{path}/events", claim("Ben", against=["Ana"])).status_code == 201

    assert history(club, path)[-1]["player"] == "Eli"


@pytest.mark.parametrize("game", ["jungle-speed", "speedy-pickers"])
def test_a_wrong_name_is_mended_with_every_move_kept_and_can_be_put_back(club, game):
    path = club.scorer.record(simulate(game, 1, PLAYERS))
    before = board(club, path)

    edit(club, path, results=renamed("Ben", "Eli"))

    assert board(club, path) == [
        ("Eli" if name == "Ben" else name, *rest) for name, *rest in before
    ]
    assert report(club, path)["source"] == "moves"
    assert audit(*log_of(club, path)) == report(club, path)
    edit(club, path, results=renamed("Ben", "Ben"))
    assert board(club, path) == before


def test_two_hands_go_with_their_player(club):
    begun = start(players=["Ana", "Ben"], detail="summary", options={"variant": "two-hands"})
    path = club.scorer.record([begun, claim("Ben/left", against=["Ana/right"])])

    edit(club, path, results=finishers("Eli", "Ana"))

    assert [(r["player"], r["duels_won"]) for r in report(club, path)["scoreboard"]] == [
        ("Eli", 1),
        ("Ana", 0),
    ]


def test_an_option_for_three_lapses_with_a_fourth(club):
    options = {"variant": "three-player", "first": "Cho", "finish": "all"}
    path = club.scorer.record([start(players=PLAYERS[:3], options=options)])

    assert not edit(club, path, results=[{"player": name} for name in PLAYERS]).json["supersedes"]

    flips = [event("flip", player=name, card=f"{name}-red") for name in ("Cho", "Dee")]
    assert club.scorer.post(f"{path}/events", flips).status_code == 201


@pytest.mark.parametrize("games", [("Go", "Azul"), ("Go", "jungle-speed"), ("jungle-speed", "Go")])
def test_a_game_without_moves_is_mended_in_place(club, games):
    old, new = games
    wrong, right = found(club, games=[old]), found(club, name="Right", games=[new])
    path = club.scorer.record([start(old, detail="summary"), LIVE[-1], dispute(2, "Ana")])
    edit(club, path, played="2026-03-05")

    assert not edit(club, path, game=new).json["supersedes"]

    assert (points(club, wrong), points(club, right)["Ben"]) == ({}, 100)
    assert club.viewer.get(f"/matches?game={new}").json["matches"][0]["day"] == "2026-03-05"
    assert (history(club, path)[0]["game"], report(club, path)["game"]) == games
    assert audit(*log_of(club, path)) == report(club, path)
    assert club.referee.post(f"{path}/events", ruling(overturns=4)).status_code == 201
    assert report(club, path)["game"] == new


@pytest.mark.parametrize(
    "wanted",
    [{"game": "Go", "results": finishers(*PLAYERS)}, {"results": finishers("Ana", "Cho", "Dee")}],
)
def test_moves_that_do_not_fit_make_a_new_match_but_never_past_an_open_dispute(club, wanted):
    path = club.scorer.record([*LIVE, dispute(2, "Ana")])

    assert "Rule on dispute 5 first" in edit(club, path, **wanted).json["detail"]

    club.referee.post(f"{path}/events", ruling(dispute=5, decision="rejected"))
    new = edit(club, path, **wanted).json["id"]
    assert club.viewer.get(path).json["superseded_by"] == new
    assert edit(club, path, results=finishers(*PLAYERS)).json["match"] == new
    assert board(club, f"/matches/{new}")[0][:2] == ("Ana", 1)


def test_a_player_who_was_taken_out_makes_no_more_moves(club):
    path = club.scorer.record(LIVE[:1])
    club.referee.post(f"{path}/events", ruling(remedies=[{"forfeit": "Dee"}, {"annul": True}]))
    edit(club, path, results=finishers("Ana", "Ben", "Cho"))

    assert "not in this match" in club.scorer.post(f"{path}/events", dispute(1, "Dee")).text
    assert [name for name, *_ in board(club, path)] == ["Ana", "Ben", "Cho"]
    assert audit(*log_of(club, path)) == report(club, path)


def test_only_an_edit_amends_and_only_an_edit_undoes_it(club):
    path = club.scorer.record(LIVE)
    amending = ruling(amends={"players": [{"out": "Ben", "in": "Eli"}]})

    assert "edit" in club.referee.post(f"{path}/events", amending).json["detail"]

    edit(club, path, results=renamed("Ben", "Eli"))
    assert club.referee.post(f"{path}/events", ruling(overturns=5)).json["rule"] == "log.reference"


@pytest.mark.parametrize(
    ("amends", "status"),
    [
        ({}, "malformed"),
        ({"game": "Go"}, "malformed"),
        ({"players": [{}]}, "malformed"),
        ({"players": [{"out": "Zed"}]}, "malformed"),
        ({"players": [{"in": "ana"}]}, "malformed"),
        ({"players": [{"out": "Dee"}, {"out": "Dee"}]}, "malformed"),
        ({"players": [{"out": name} for name in PLAYERS]}, "malformed"),
        ({"players": [{"out": "Ben"}]}, "broken"),
        ({"game": "Go", "was": "jungle-speed"}, "broken"),
        ({"game": "jungle-speed", "was": "Go"}, "broken"),
    ],
)
def test_a_file_with_a_bad_amendment_says_so(amends, status):
    with pytest.raises(MalformedLog) if status == "malformed" else nullcontext():
        assert audit(*LIVE, ruling(amends=amends))["status"] == status


def test_confirmations_do_not_pass_to_a_newcomer(club):
    path = club.scorer.record(LIVE)
    club.scorer.post(f"{path}/confirmations", {"player": "Ben", "events": 4})

    edit(club, path, results=renamed("Ben", "Eli"))

    assert club.viewer.get(f"{path}/confirmations").json["players"] == []
    entries = club.viewer.get("/club/log").json["entries"]
    assert [one["player"] for one in entries if one["type"] == "confirmation"] == ["Ben"]


@pytest.mark.parametrize(
    "wanted",
    [
        {"game": "Azul"},
        {"results": finishers("Ann", "Cho", "Dee")},
        {"game": "Go", "results": finishers("Ann", "Cho")},
    ],
)
def test_undoing_a_merge_after_an_edit_gives_the_points_back(club, wanted):
    league = found(club)
    moves = [claim("Ann", against=["Cho"])] * (wanted.get("game") == "Go")
    begun = start(players=["Ann", "Cho"], detail="summary")
    path = club.scorer.record([begun, *moves, event("result", places={"Ann": 1})])
    club.organiser.post("/players", {"name": "Bob"})
    ann, bob = player(club, "Ann"), player(club, "Bob")
    club.organiser.call("PUT", f"/players/{ann}/merge", {"into": bob})
    path = f"/matches/{edit(club, path, **wanted).json['id']}"
    assert points(club, league)["Bob"] == 100

    club.organiser.delete(f"/players/{ann}/merge")

    assert (points(club, league)["Ann"], "Bob" in points(club, league)) == (100, False)
    club.organiser.delete(f"/players/{ann}")
    assert not mentions(club.viewer.get(f"{path}/log").text, "Ann")


@pytest.mark.parametrize("erased", ["Ben", "Eli", "Fay", "Dee"])
def test_erasure_takes_the_name_of_whoever_held_a_seat_and_no_other(club, erased):
    path = club.scorer.record(LIVE)
    edit(club, path, results=renamed("Ben", "Eli"))
    edit(club, path, results=renamed("Ben", "Fay"))
    edit(club, path, results=finishers("Fay", "Ana", "Cho"))

    club.organiser.delete(f"/players/{player(club, erased)}")

    log = club.viewer.get(f"{path}/log").text
    assert [name for name in ("Ben", "Eli", "Fay", "Dee") if name not in log] == [erased]
    assert audit(*log_of(club, path)) == report(club, path)


def test_the_lists_of_a_players_matches_follow_an_amendment(club):
    path = club.scorer.record(played("Ana Ben Cho"))

    edit(club, path, results=finishers("Ana", "Eli"))

    def listed(name):
        return len(club.viewer.get(f"/matches?player={name}").json["matches"])

    assert [listed(name) for name in ("Ana", "Ben", "Cho", "Eli")] == [1, 0, 0, 1]


def test_a_seat_that_was_moved_to_a_namesake_goes_to_its_next_holder(club):
    league, path = found(club), club.scorer.record(played("Ana Ben"))
    other = club.organiser.post("/players", {"name": "Zoe"}).json["id"]
    club.organiser.call("PUT", f"{path}/players/0", {"id": other})

    edit(club, path, results=finishers("Eli", "Ben"))

    assert points(club, league) == {"Eli": 100, "Ben": 0}


def test_a_player_who_is_put_back_has_their_old_seat(club):
    proposal = [{"replace": 4, "with": event("result", places={"Dee": 1})}]
    path = club.scorer.record([*LIVE, dispute(4, "Dee", changes=proposal)])
    edit(club, path, results=finishers("Ben", "Ana", "Cho"))

    edit(club, path, results=finishers("Ben", "Ana", "Cho", "Dee"))

    [mend, *_] = report(club, path)["disputes"][0]["draft"]["options"]
    club.referee.post(f"{path}/events", mend["ruling"])
    assert mend["scoreboard"][0]["player"] == board(club, path)[0][0] == "Dee"
    assert audit(*log_of(club, path)) == report(club, path)
    assert len(club.viewer.get("/matches?player=Dee").json["matches"]) == 1


def test_a_move_that_was_undone_keeps_nobody_in_the_match(club):
    slip = [claim("Dee", against=["Ana"]), event("undo", event=2)]
    path = club.scorer.record([LIVE[0], *slip, *LIVE[1:]])

    assert not edit(club, path, results=finishers("Ben", "Ana", "Cho")).json["supersedes"]

    assert club.viewer.http.get(f"{path}?view=recorded&at=2", headers=club.viewer.headers).text
    assert audit(*log_of(club, path)) == report(club, path)


@pytest.mark.parametrize(
    ("result", "wanted"),
    [
        ({"places": {"Ana": 1}}, {"results": [{"player": name} for name in PLAYERS[1:]]}),
        ({"scores": {"Ana": 9, "Ben": 5, "Cho": 3, "Dee": 1}}, {"game": "jungle-speed"}),
    ],
)
def test_an_edit_makes_up_no_places(club, result, wanted):
    path = club.scorer.record([start("Azul"), event("result", **result)])

    assert "give the places" in edit(club, path, **wanted).json["detail"]


def test_a_match_of_sheets_waits_for_a_forgotten_players_sheet(club):
    sheets = [event("sheet", player=p, tiles={"sport": n}) for n, p in enumerate(PLAYERS, 1)]
    begun = start("speedy-pickers", PLAYERS[:3], detail="summary", options={"mode": "intern"})
    path = club.scorer.record([begun, *sheets[:3]])

    edit(club, path, results=[*finishers("Cho", "Ben", "Ana"), {"player": "Dee"}])

    assert club.scorer.post(f"{path}/events", sheets[3]).status_code == 201
    assert (report(club, path)["source"], board(club, path)[0][0]) == ("sheets", "Dee")


def test_erasure_reaches_someone_who_was_moved_to_a_seat_that_went_on(club):
    path = club.scorer.record([*LIVE, dispute(2, "Ana", reason="My wrist")])
    zoe = club.organiser.post("/players", {"name": "Zoe"}).json["id"]
    club.organiser.call("PUT", f"{path}/players/0", {"id": zoe})
    edit(club, path, results=renamed("Ana", "Eli"))
    club.scorer.post(f"{path}/events", dispute(3, "Eli", reason="My elbow"))

    club.organiser.delete(f"/players/{zoe}")

    log = club.viewer.get(f"{path}/log").text
    assert [text in log for text in ("wrist", "elbow", "Eli")] == [False, True, True]


def test_an_amended_log_is_imported_and_erasure_finds_who_was_replaced(club, other_club):
    path = other_club.scorer.record([LIVE[0] | {"id": "one"}, *LIVE[1:]])
    edit(other_club, path, results=finishers("Eli", "Ana", "Cho", "Dee"))
    league = found(club)
    club.scorer.record(played("Ana Zed")[:1])

    answer = club.organiser.post("/imports", data=other_club.viewer.get(f"{path}/log").data)

    assert (answer.status_code, points(club, league)["Eli"]) == (201, 100)
    club.organiser.delete(f"/players/{player(club, 'Ben')}")
    newest = club.viewer.get("/matches").json["matches"][0]["id"]
    assert not mentions(club.viewer.get(f"/matches/{newest}/log").text, "Ben")


def test_a_webhook_hears_that_taking_out_the_one_without_a_sheet_finished_the_match(club, running):
    sheets = [event("sheet", player=name, tiles={"sport": 1}) for name in PLAYERS[:3]]
    path = club.scorer.record([start("speedy-pickers", detail="summary"), *sheets])

    edit(club, path, results=[{"player": name} for name in PLAYERS[:3]])

    with running.database.reading() as connection:
        repo = Repository(connection, club.id)
        topics = [str(one.topic) for one in notices_in(repo, repo.entries(repo.head() - 1, 1))]
    assert topics[-1] == "match.finished"
