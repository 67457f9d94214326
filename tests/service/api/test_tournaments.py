import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from msgspec import structs

from events.ledger.notes import NotProved
from events.ledger.verify import read_bundle, verify
from events.store import stored_match
from events.tournament.draws import can_be_drawn_again
from events.tournament.seating import schedule
from service.importing.exports import Export
from tests.support.forgeries import sealed_over_another_table, seated_against_the_seed
from tests.support.leagues import player, points
from tests.support.logs import dispute, event, ruling
from tests.support.tournaments import NAMES, Day, match_of, seats


def test_a_day_ends_in_a_seal_that_verify_recomputes(club):
    day = Day(club, seating="swiss")
    day.play(2)
    qualifying = day.column("points")
    [final] = day.begin("cut")
    assert seats(final) == list(qualifying)[:4]
    assert list(day.column("alternate").values()) == [None] * 4 + [1, 2, None, None]
    day.do("result", table=1, places=[4, 3, 2, 1])

    sealed = day.do("seal")

    assert [row["player"] for row in sealed["final"]][:4] == seats(final)[::-1]
    assert points(club, day.league) == qualifying == day.column("points")
    result = day.bundle().bundle.result
    assert result["sealed"]
    assert [row["player"] for row in result["final"]] == [r["player_id"] for r in sealed["final"]]


def test_a_sealed_tournament_takes_nothing_until_it_is_reopened_for_all_to_see(club):
    day = Day(club)
    match = match_of(day.play(), "Ana")
    club.referee.post(f"{match}/events", objection := dispute(2, id="kept"))
    assert "open dispute" in day.ask("seal").json["detail"]
    club.referee.post(f"{match}/events", ruling(dispute=3, decision="rejected"))
    day.do("seal")

    penalty = {"player": "Ana", "points": -1, "reason": "Late"}
    refused = [
        club.referee.post(f"{match}/events", ruling()),
        club.scorer.post(f"{match}/confirmations", {"player": "Ana", "events": 4}),
        club.referee.post(f"{day.league}/adjustments", penalty),
        club.organiser.patch(day.league, {"name": "Other"}),
        day.ask("people", change="disqualification", players=["Ana"]),
    ]
    assert {answer.status_code for answer in refused} == {409}
    assert club.referee.post(f"{match}/events", objection).status_code == 200

    day.do("reopening", reason="A video came")
    assert club.referee.post(f"{match}/events", ruling()).status_code == 201
    assert [one["reason"] for one in day.do("seal")["reopenings"]] == ["A video came"]
    assert day.bundle().bundle.result["sealed"]


def test_a_seal_that_comes_while_an_event_is_judged_still_keeps_it_out(club, monkeypatch):
    day = Day(club)
    match = match_of(day.play(), "Ana")
    from_the_start = stored_match.judge

    def overtaken_by_the_seal(*arguments):
        with ThreadPoolExecutor(1) as elsewhere:
            elsewhere.submit(day.do, "seal").result()
        return from_the_start(*arguments)

    monkeypatch.setattr(stored_match, "judge", overtaken_by_the_seal)

    assert club.referee.post(f"{match}/events", ruling()).status_code == 409
    assert club.viewer.get(match).json["events"] == 2


def test_verify_catches_a_seating_that_its_seed_does_not_give(club, monkeypatch):
    bundle = seated_against_the_seed(club, monkeypatch)

    with pytest.raises(NotProved, match="another seating"):
        verify(read_bundle(bundle))


def test_verify_catches_a_seal_over_another_table(club, monkeypatch):
    bundle = sealed_over_another_table(club, monkeypatch)

    with pytest.raises(NotProved, match="the table that was sealed"):
        verify(read_bundle(bundle))


def test_a_table_goes_from_playing_to_confirmed_and_a_round_waits_for_it(club):
    day = Day(club, NAMES[:2])
    match = match_of(day.begin(), "Ana")
    states = [day.tables[0]["state"]]
    club.scorer.post(f"{match}/events", event("result", places={"Ana": 1}))
    states.append(day.tables[0]["state"])
    assert day.ask("seating").json["matches"] == [match.split("/")[-1]]
    for name in NAMES[:2]:
        club.scorer.post(f"{match}/confirmations", {"player": name, "events": 2})
    states.append(day.tables[0]["state"])
    club.scorer.post(f"{match}/events", dispute(2))

    assert [*states, day.tables[0]["state"]] == ["playing", "submitted", "confirmed", "disputed"]
    assert day.ask("seating").status_code == 409
    assert day.do("seating", override="No time")["rounds"][1]["override"] == "No time"


def test_after_the_protest_window_a_result_is_confirmed_and_only_a_referee_can_object(club):
    day = Day(club, protest_minutes=0)
    match = match_of(day.begin(), "Ana")
    day.finish(signed=False)

    assert {table["state"] for table in day.tables} == {"confirmed"}
    assert club.scorer.post(f"{match}/events", dispute(2)).status_code == 403
    assert club.referee.post(f"{match}/events", dispute(2)).status_code == 201


def test_a_late_ruling_keeps_the_rounds_and_shows_who_crosses_the_cut(club):
    day = Day(club, cut=2)
    first = day.play()
    winners = [min(seats(table)) for table in first]
    day.do("seating")
    before, match = day.tables, match_of(first, "Ana")
    runner_up = sorted(next(seats(table) for table in first if "Ana" in seats(table)))[1]
    forfeit = ruling(remedies=[{"forfeit": "Ana"}])
    [league] = club.referee.post(f"{match}/preview", forfeit).json["leagues"]
    assert league["cut"] == {"in": [runner_up], "out": ["Ana"]}
    assert sorted(name for name, through in day.column("in_cut").items() if through) == sorted(
        winners
    )

    club.referee.post(f"{match}/events", forfeit)

    late = day.now["late"]
    assert (late["in"], late["out"], late["corrections"][0]["round"]) == ([runner_up], ["Ana"], 1)
    assert day.tables == before


@pytest.mark.parametrize("change", ["no_show", "withdrawal", "disqualification"])
def test_one_who_leaves_forfeits_the_running_match_and_can_be_brought_back(club, change):
    day = Day(club, NAMES[:4])
    [table] = day.begin()

    day.do("people", change=change, players=["Ana"], reason="Gone")
    day.do("result", table=1, places=[NAMES.index(name) or None for name in seats(table)])

    ranked = {"Ben": 5, "Cho": 3, "Dee": 2} | ({"Ana": 1} if change == "withdrawal" else {})
    assert points(club, day.league) == ranked
    assert day.column("points") == ranked | ({"Ana": 0} if change == "no_show" else {})
    assert sorted(seats(day.do("seating")["rounds"][1]["tables"][0])) == NAMES[1:4]

    day.do("reversal", player="Ana", change=change)

    assert day.column("points")["Ana"] == (0 if change == "no_show" else 1)
    assert day.ask("reversal", player="Ana", change=change).status_code == 409
    assert "Seat it again" in day.ask("start").json["detail"]


def test_a_substitute_takes_over_the_seat_and_the_points_until_that_is_reversed(club):
    day = Day(club, NAMES[:4])
    day.play()

    day.do("people", change="substitution", players=["Ana"], substitute="Abe")
    day.play()

    assert (day.column("points")["Abe"], day.column("replaces")["Abe"]) == (10, "Ana")
    assert points(club, day.league) == day.column("points")
    assert day.ask("people", change="check_in", players=["Ana"]).status_code == 409
    day.do("reversal", player="Abe", change="substitution")
    assert day.column("points")["Ana"] == 10
    assert day.bundle()


def test_a_check_in_after_the_start_is_a_late_entry_with_no_points(club):
    day = Day(club, NAMES[:4])
    day.play()

    day.do("people", change="check_in", players=["Zoe"])

    assert (day.column("status")["Zoe"], day.column("points")["Zoe"]) == ("late_entry", 0)
    assert sorted(len(t["seats"]) for t in day.do("seating")["rounds"][1]["tables"]) == [2, 3]
    day.do("reversal", player="Zoe", change="late_entry")
    assert "Zoe" not in day.column("status", "entries")


def test_tablelog_seat_gives_the_same_seating_by_order_of_entry(club):
    day = Day(club, names := NAMES[::-1], table_size=3, rounds=2, seed=9)

    seated = [[[names.index(n) + 1 for n in seats(table)] for table in day.play()] for _ in "12"]

    assert seated == schedule(8, 3, 2, seed=9)


def test_seats_can_be_swapped_until_a_table_has_a_result(club):
    day = Day(club)
    one, other = map(seats, day.do("seating")["rounds"][0]["tables"])

    day.do("swap", one=one[0], other=other[3])

    assert seats(day.do("start")["rounds"][0]["tables"][0]) == [other[3], *one[1:]]
    day.finish()
    assert day.ask("swap", one=one[1], other=other[1]).status_code == 409
    assert day.bundle()


def test_the_desk_keeps_the_clock_extra_time_and_calls(club):
    day = Day(club, round_minutes=20)
    match = f"/matches/{day.begin()[1]['match']}"
    assert day.now["rounds"][0]["seconds_left"] == 1200

    day.do("extra-time", table=2, minutes=3)
    club.scorer.call("PUT", f"{match}/call")

    assert day.do("clock", running=True)["rounds"][0]["clock_running"]
    assert [(t["extra_minutes"], t["calling"]) for t in day.tables] == [(0, False), (3, True)]
    assert not day.do("answer", table=2)["rounds"][0]["tables"][1]["calling"]


def test_a_slip_is_entered_once_and_changed_only_as_a_correction(club):
    day = Day(club, NAMES[:3])
    day.begin()
    assert day.ask("result", table=1, places=[1, 2]).status_code == 422
    for _ in range(2):
        day.do("result", table=1, scores=[0, 7, None])

    assert day.ask("result", table=1, places=[3, 2, 1]).status_code == 409
    day.do("result", table=1, places=[3, 2, 1], correction=True)

    assert [seat["place"] for seat in day.tables[0]["seats"]] == [3, 2, 1]
    assert day.tables[0]["state"] == "submitted"


def test_what_decides_the_ranks_is_fixed_once_play_begins(club):
    day = Day(club)
    match = match_of(day.begin(), "Ana")
    ana, zoe = player(club, "Ana"), club.organiser.post("/players", {"name": "Zoe"}).json["id"]

    refused = [
        club.organiser.patch(day.path, {"game": "Azul"}),
        club.organiser.patch(day.league, {"scoring": {"points": [9]}}),
        club.organiser.delete(day.league + match),
        club.organiser.call("PUT", f"{match}/players/0", {"id": zoe}),
        club.organiser.call("PUT", f"/players/{ana}/merge", {"into": player(club, "Hal")}),
    ]

    assert {answer.status_code for answer in refused} == {409}
    assert club.organiser.patch(day.path, {"rounds": 5}).json["plan"]["rounds"] == 5


@pytest.mark.parametrize(
    "plan",
    [
        {"table_size": 7},
        {"options": {"mode": "boss"}},
        {"cut": 1},
        {"game": "Go", "detail": "moves"},
    ],
    ids=json.dumps,
)
def test_a_plan_that_cannot_be_played_is_refused_whole(club, plan):
    answer = club.organiser.post("/tournaments", {"name": "A", "game": "speedy-pickers"} | plan)

    assert (answer.status_code, club.viewer.get("/leagues").json["leagues"]) == (422, [])


@pytest.mark.parametrize(
    "file",
    [
        "Ana\n\n민준\n".encode(),
        "1. Ana\r\n2. 민준\r\n".encode("utf-16"),
        "봄 대회\n번호;이름;전화\n1;Ana;010\n2;민준;011\n".encode("cp949"),
        Export("a", ["No", "Player"], [[1, "Ana"], [2, "민준"]]).write("xlsx"),
    ],
    ids=["list", "numbered", "korean-excel", "xlsx"],
)
def test_a_roster_is_read_as_people_keep_it(club, file):
    day = Day(club, ["Ana"])

    club.organiser.post(f"{day.path}/roster", data=file)

    assert day.column("status", "entries") == {"Ana": "check_in", "민준": "entry"}


def test_erasing_a_player_leaves_the_seal_whole(club):
    day = Day(club)
    day.play()
    day.do("people", change="withdrawal", players=["Hal"], reason="Feels ill")
    day.do("seal")

    club.organiser.delete(f"/players/{player(club, 'Hal')}")

    assert "Erased player 1" in day.column("rank", "final")
    assert b"Feels ill" not in day.bundle().bundle.write()


def test_a_reversal_that_is_sent_twice_takes_back_one_substitution(club):
    day = Day(club, NAMES[:4])
    day.play()
    day.do("people", change="substitution", players=["Ana"], substitute="Abe")
    day.do("people", change="substitution", players=["Abe"], substitute="Ada")

    twice = [day.ask("reversal", player="Ana", change="substitution", number=3) for _ in "12"]

    assert [answer.status_code for answer in twice] == [200, 409]
    assert day.column("points")["Abe"] == 5


def test_a_merge_may_not_move_points_in_a_sealed_table(club):
    day = Day(club, NAMES[:4])
    day.play()
    ana = player(club, "Ana")
    twin, idle = (club.organiser.post("/players", {"name": n}).json["id"] for n in ("A.", "An"))
    club.referee.post(f"{day.league}/adjustments", {"player": twin, "points": -9, "reason": "Late"})
    day.do("seal")

    def merge(one):
        return club.organiser.call("PUT", f"/players/{one}/merge", {"into": ana})

    assert "sealed table of Open" in merge(twin).json["detail"]
    assert merge(idle).status_code == 200
    assert day.bundle().bundle.result["sealed"]

    day.do("reopening", reason="The penalty was Ana's")
    merge(twin)
    day.do("seal")
    assert club.organiser.delete(f"/players/{twin}/merge").status_code == 409


def test_a_roster_with_only_its_header_is_refused(club):
    answer = club.organiser.post(f"{Day(club).path}/roster", data=b"Name,Club\n,Seoul\n")

    assert "There are no names" in answer.json["detail"]


@pytest.mark.parametrize("places", [[12, 30, 7, 18], [1, 2, 3, 5], [2, 2, 3, 4]])
def test_places_that_a_table_cannot_have_are_refused(club, places):
    day = Day(club, NAMES[:4])
    day.begin()

    assert "from 1 to 4" in day.ask("result", table=1, places=places).json["detail"]
    assert day.tables[0]["state"] == "playing"


def test_a_final_does_not_begin_with_one_whom_a_ruling_put_out_of_the_cut(club):
    day = Day(club)
    match = match_of(day.play(), "Ana")
    day.do("cut")

    club.referee.post(f"{match}/events", ruling(remedies=[{"forfeit": "Ana"}]))

    assert "cut again" in day.ask("start").json["detail"]
    assert "Ana" not in seats(day.begin("cut", override="Ruled")[0])


def test_the_report_shows_a_result_that_was_corrected_and_who_won_each_seal(club):
    day = Day(club, NAMES[:2])
    [table] = day.begin()
    first, second = seats(table)
    day.do("result", table=1, places=[1, 2])
    day.do("seal")
    day.do("reopening", reason="Misread")
    day.do("result", table=1, places=[2, 1], correction=True)
    day.do("seal")

    def page(path):
        return club.organiser.http.get(path, headers=club.organiser.headers).text

    report = page(f"{day.path}/report")
    assert f"(it was: Result: 1. {first}, 2. {second})" in report
    assert report.index(f"with {first} first") < report.index(f"with {second} first")
    for path in (f"{day.path}/projector", f"{day.path}/people", f"/matches/{table['match']}"):
        assert "Misread" in page(path)


def test_rounds_that_the_first_method_of_swiss_drew_still_verify(club, monkeypatch):
    day = Day(club, [f"Player{number:02}" for number in range(17)], seating="swiss", rounds=4)
    with monkeypatch.context() as earlier:
        earlier.setattr("events.commands.tournaments.rounds.METHOD", 1)
        day.play(4)

    tournament = day.bundle().replayed.club.tournaments[day.id]

    by_todays = [
        replace(one, seated=structs.replace(one.seated, method=2)) for one in tournament.rounds
    ]
    assert not all(can_be_drawn_again(tournament, one) for one in by_todays)
