"""Sides, draws and games that are played together, from a match to all that is made of it."""

import json

import pytest

from tests.support.editing import edit
from tests.support.forms import Browser
from tests.support.leagues import end, found, played, player, points, standings
from tests.support.logs import as_file, dispute, event, ruling, start
from tests.support.members import member
from tests.support.servers import run_tablelog

FOUR = ["Ana", "Ben", "Cho", "Dee"]
PAIRS, ALL = [["Ana", "Cho"], ["Ben", "Dee"]], [FOUR]


def match(sides=PAIRS, game="Tichu", **result):
    opening = start(game, sorted(name for side in sides for name in side), sides=sides)
    return [opening, event("result", **result)] if result else [opening]


def places(club, path):
    return {
        one["player"]: one["place"] for one in club.viewer.get(f"{path}/replay").json["scoreboard"]
    }


def record(club, name, league=""):
    query = league and f"?league={league[9:]}"
    club.viewer.get(f"{league or '/matches'}{league and '/standings'}")
    return club.viewer.get(f"/players/{player(club, name)}/record{query}").json


def test_a_side_is_one_entrant(club):
    league = found(club)

    path = club.scorer.record(match(places={"Dee": 1}))

    assert places(club, path) == {"Ben": 1, "Dee": 1, "Ana": 2, "Cho": 2}
    assert points(club, league) == {"Ben": 100, "Dee": 100, "Ana": 0, "Cho": 0}
    [result] = standings(club, league)[-1]["results"]
    assert (result["place"], result["of"], result["tied"]) == (2, 2, False)
    assert {one["player"] for one in record(club, "Ana", league)["head_to_head"]} == {"Ben", "Dee"}


@pytest.mark.parametrize(
    ("log", "says"),
    [
        (match(places={"Ana": 1, "Cho": 2}), "Ana, Cho are one side"),
        (match(scores={"Ana": 5, "Cho": 6, "Ben": 1}), "Ana, Cho are one side"),
        (match(places={"Ana": 1}, unplaced=["Cho"]), "Ana, Cho are one side"),
        ([*match(), ruling(remedies=[{"places": {"Ben": 1, "Dee": 2}}])], "Ben, Dee are one side"),
        (
            [
                *match(scores={"Ana": 1}),
                ruling(remedies=[{"adjust": p, "amount": 3} for p in PAIRS[0]]),
            ],
            "share one score",
        ),
        (match(places={"Ana": 1}, lost=True), "one or the other"),
        ([start("Tichu", FOUR, sides=[["Ana", "Ben"], ["Cho"]])], "Dee is on no side"),
        ([start("Tichu", FOUR, sides=[FOUR, ["Ana"]])], "Ana is listed twice"),
        ([start("Tichu", FOUR, sides=[FOUR, []])], "A side is empty"),
        ([start(sides=PAIRS)], "no such field"),
        ([start(detail="summary"), event("result", lost=True)], "someone always wins"),
    ],
)
def test_what_cannot_be_is_malformed_for_the_service_and_for_audit(club, tmp_path, log, says):
    (file := tmp_path / "log.jsonl").write_bytes(as_file(log))

    answer, audited = club.referee.post("/matches", log), run_tablelog("audit", "--json", file)

    assert (answer.status_code, says in answer.json["detail"]) == (422, True)
    assert json.loads(audited.stdout)["status"] == "malformed"


@pytest.mark.parametrize(
    ("remedy", "first"), [({"forfeit": "Cho"}, "Ben"), ({"adjust": "Dee", "amount": 9}, "Ben")]
)
def test_a_remedy_for_one_partner_is_for_the_side(club, remedy, first):
    path = club.scorer.record(match(scores={"Ana": 10, "Ben": 5}))

    club.referee.post(f"{path}/events", ruling(remedies=[remedy]))

    assert places(club, path) == {first: 1, "Dee": 1, "Ana": 2, "Cho": 2}


def test_a_game_played_together_is_only_in_the_records(club):
    league = found(club, scoring={"rating": "elo"})
    lost = club.scorer.record(match(ALL, "Pandemic", lost=True))
    club.scorer.record(match(ALL, "Pandemic", places={"Ana": 1}))

    assert set(places(club, lost).values()) == {None}
    assert standings(club, league) == []
    end(club, league)
    for own in (record(club, "Dee", league), record(club, "Dee")):
        assert (own["played"], own["head_to_head"]) == (0, [])
        assert own["games"] == [
            {"game": "Pandemic", "played": 0, "wins": 0, "lost_together": 1, "won_together": 1}
        ]


def test_a_lost_game_is_a_result_that_can_be_confirmed(club):
    path = club.scorer.record(match(ALL, "Pandemic", lost=True))

    answer = club.scorer.post(f"{path}/confirmations", {"player": "Ana", "events": 2})

    assert answer.status_code < 300
    assert "Nobody won" in Browser(club.app, club.viewer).get(path).text


def test_a_draw_has_its_own_points_and_is_a_win_only_in_speedy_pickers(club):
    league = found(club, scoring={"points": [3, 0], "draw_points": 1})
    level = event("result", places={"Ana": 1, "Ben": 1})
    club.scorer.record([start("Chess", FOUR[:2]), level])
    club.scorer.record([start("speedy-pickers", FOUR[:2], detail="summary"), level])

    row = standings(club, league)[0]

    assert (row["points"], row["wins"], row["draws"]) == (2.5, 1, 1)
    assert "draws" in club.viewer.get(f"{league}/standings?format=csv").text.lower()


def test_a_season_that_ended_under_earlier_rules_keeps_its_draws_as_wins(
    club, monkeypatch, tmp_path
):
    league = found(club)
    club.scorer.record([start("Chess", FOUR[:2]), event("result", places={"Ana": 1, "Ben": 1})])
    monkeypatch.setattr("events.commands.leagues.seasons.RULES_VERSION", 3)
    end(club, league)
    (file := tmp_path / "bundle.json").write_bytes(club.viewer.get(f"{league}/bundle").data)

    assert [(row["wins"], row["draws"]) for row in standings(club, league)] == [(1, 0)] * 2
    assert run_tablelog("verify", file).returncode == 0


def lines(**own):
    return [{"player": name, "place": place, "side": side} for name, (place, side) in own.items()]


def test_an_edit_gives_a_match_sides_and_takes_them_away(club):
    league, path = found(club), club.scorer.record(played("Ana Ben Cho Dee"))

    parted = edit(club, path, results=lines(Ana=(1, 1), Ben=(2, 1), Cho=(3, 2), Dee=(3, 2)))
    edit(club, path, results=lines(Ana=(2, 1), Ben=(2, 1), Cho=(1, 2), Dee=(None, 2)))
    in_sides = points(club, league)
    edit(club, path, results=lines(Ana=(1, 1), Ben=(2, 2), Cho=(3, 3), Dee=(4, 4)))

    assert (parted.status_code, in_sides) == (422, {"Cho": 100, "Dee": 100, "Ana": 0, "Ben": 0})
    assert list(points(club, league).values()) == [100, 66.67, 33.33, 0]


def test_a_newcomer_takes_the_side_of_the_seat(club):
    path = club.scorer.record(match(places={"Ana": 1}))
    stay = [{"player": name} for name in ("Ana", "Ben", "Dee")]

    answer = edit(club, path, results=[*stay, {"player": "Eli", "instead_of": "Cho"}])

    assert answer.status_code == 200
    assert places(club, path) == {"Ana": 1, "Eli": 1, "Ben": 2, "Dee": 2}


def test_an_edit_turns_a_win_together_into_a_loss_and_adds_who_was_forgotten(club):
    path = club.scorer.record(match([FOUR[:3]], "Pandemic", places={"Ana": 1}))

    edit(club, path, lost=True)
    edit(club, path, results=[{"player": name} for name in FOUR])

    report = club.viewer.get(f"{path}/replay").json
    assert (report["lost"], [one["side"] for one in report["scoreboard"]]) == (True, [1] * 4)


def test_an_export_with_sides_reads_back_to_the_same_table(club, other_club, tmp_path):
    league, other = found(club), found(other_club, starts=None, ends=None)
    club.scorer.record(match(places={"Ana": 1}))
    club.scorer.record(played("Ben Ana Cho"))
    (file := tmp_path / "results.csv").write_bytes(
        club.viewer.get(f"{league}/results?format=csv").data
    )

    rows = json.loads(run_tablelog("standings", "--json", file).stdout)["standings"]
    other_club.organiser.post(f"/imports?league={other[9:]}", data=file.read_bytes())

    assert {row["player"]: row["points"] for row in rows} == points(club, league)
    assert points(other_club, other) == points(club, league)


def test_sides_survive_a_bundle_and_an_erasure(club, tmp_path):
    league, path = found(club), club.scorer.record(match(places={"Ana": 1}))
    club.scorer.post(f"{path}/events", dispute(2, "Ben"))
    club.scorer.record(match(ALL, "Pandemic", lost=True))
    club.organiser.delete(f"/players/{player(club, 'Cho')}")

    for own in (path, league):
        (file := tmp_path / "bundle.json").write_bytes(club.viewer.get(f"{own}/bundle").data)
        assert (run_tablelog("verify", file).returncode, "Cho" in file.read_text()) == (0, False)
    assert points(club, league)["Erased player 1"] == 100


def test_a_partner_is_no_witness_to_a_members_win(club):
    ana, _ = member(club, "Ana"), member(club, "Cho")

    path = ana.api.record(match(places={"Ana": 1}))

    assert club.viewer.get(path).json["needs_approval"]


def test_a_night_draws_balanced_sides_for_a_game_that_was_last_played_so(club):
    for _ in range(3):
        club.scorer.record(played("Ana Ben Cho Dee"))
    club.scorer.record(match(places={"Ana": 1, "Ben": 1}))
    club.scorer.post("/night/presence", {"arrived": FOUR})

    drawn = club.scorer.post("/night/draw", {"game": "Tichu", "table_size": 4}).json
    [begun] = (m for m in club.scorer.post("/night/tables", drawn).json["matches"] if m["table"])

    side = {one["name"]: one["side"] for one in begun["players"]}
    assert side["Ana"] == side["Dee"] != side["Ben"] == side["Cho"]
    refused = club.scorer.post("/night/draw", {"game": "jungle-speed", "table_size": 4, "sides": 2})
    assert refused.status_code in (409, 422)


def test_making_up_the_cost_changes_a_sides_score_once(club):
    path = club.scorer.record(match(scores={"Ana": 10, "Ben": 30}))
    proposed = [{"replace": 2, "with": event("result", scores={"Ana": 40, "Ben": 30})}]

    club.scorer.post(f"{path}/events", dispute(2, changes=proposed))

    options = club.viewer.get(f"{path}/replay").json["disputes"][0]["draft"]["options"]
    assert {max(line["score"] for line in one["scoreboard"]) for one in options} == {30, 40}


def test_a_loss_together_that_is_unticked_is_a_win(club):
    path = club.scorer.record(match(ALL, "Pandemic", lost=True))

    edit(club, path, lost=False)

    assert set(places(club, path).values()) == {1}


def test_the_leagues_form_takes_points_for_a_draw_and_days_away(club):
    form = {"name": "Chess", "points": "3,0", "draw_points": "0.5", "active_days": "90"}

    Browser(club.app, club.organiser).post("/leagues", form)

    [league] = club.viewer.get("/leagues").json["leagues"]
    assert (league["scoring"]["draw_points"], league["scoring"]["active_days"]) == (0.5, 90)


def test_a_sync_follows_a_change_of_sides_in_the_same_match(club):
    league, header = found(club), "match,date,game,player,place,tablelog_side\n"

    def sync(*sides):
        rows = (f"1,2026-03-05,Tichu,{n},{s},{s}\n" for n, s in zip(FOUR, sides, strict=True))
        address = f"/imports?league={league[9:]}&name=tichu.csv&sync=true"
        club.organiser.post(address, data=(header + "".join(rows)).encode())
        return {name for name, own in points(club, league).items() if own == 100}

    assert [sync(1, 1, 2, 2), sync(1, 2, 1, 2)] == [{"Ana", "Ben"}, {"Ana", "Cho"}]
    assert len(club.viewer.get("/matches").json["matches"]) == 1


@pytest.mark.parametrize(
    ("reported", "proposed"),
    [
        ({"A": 1, "B": 1}, {"C": 1, "D": 1}),
        ({"A": 1, "B": 1, "E": 2, "C": 3, "D": 3}, {"C": 1, "D": 1, "A": 2, "B": 2, "E": 3}),
    ],
)
def test_a_dispute_can_say_that_another_side_won(club, reported, proposed):
    opening = start("Bridge", [*"ABCDE"], sides=[["A", "B"], ["C", "D"], ["E"]])
    path = club.scorer.record([opening, event("result", places=reported)])
    scorer = Browser(club.app, club.scorer)

    scorer.post(f"{path}/events/2/dispute", {"by": "D", "winner": "C", "reason": "We won"})

    assert "★ C & D" in scorer.reads(f"{path}/events/2/dispute")
    [filed] = club.viewer.get(f"{path}/replay").json["disputes"]
    assert filed["changes"][0]["with"]["places"] == proposed


@pytest.mark.parametrize(("game", "is_a_draw"), [("Go", True), ("speedy-pickers", False)])
def test_a_list_calls_a_shared_first_place_what_the_match_does(club, game, is_a_draw):
    log = [start(game, ["A", "B"], detail="summary"), event("result", places={"A": 1, "B": 1})]
    path, viewer = club.scorer.record(log), Browser(club.app, club.viewer)

    said = ["Draw" in viewer.reads(page) for page in ("/matches", path)]

    assert [club.viewer.get("/matches").json["matches"][0]["draw"], *said] == [is_a_draw] * 3
