"""The timeline, the table at any moment, and the fair-play check of a stored league."""

import json

import pytest

from tests.support.clients import Client
from tests.support.editing import edit, finishers
from tests.support.forms import Browser
from tests.support.leagues import circuit, end, found, played, player, standings
from tests.support.logs import dispute, event, ruling, start
from tests.support.members import member
from tests.support.results import CLEAN
from tests.support.servers import eventually, run_tablelog
from tests.support.tournaments import NAMES, Day, match_of, seats


def head(club):
    return club.viewer.get("/club/log?limit=1").json["head"]


def timeline(client, league, query=""):
    return client.get(f"{league}/timeline?{query}").json["entries"]


def signals(client, league, kind=None):
    found = client.get(f"{league}/fair-play").json["signals"]
    return [one for one in found if kind in (None, one["kind"])]


def change_the_winner(client, path, winner):
    later = [event("undo", event=2), event("result", places={winner: 1})]
    assert client.post(f"{path}/events", later).status_code == 201


def test_the_table_at_a_position_is_the_table_that_was_read_then(club):
    league, then = found(club), {}
    path = club.scorer.record(played("Ana Ben Cho"))
    steps = [
        lambda: club.scorer.record(played("Ben Cho")),
        lambda: club.organiser.patch(league, {"scoring": {"points": [5, 3, 1]}}),
        lambda: edit(club, path, results=finishers("Dee", "Ana", "Cho")),
        lambda: club.organiser.post(f"/imports?league={league[9:]}", data=CLEAN),
        lambda: club.referee.post(
            f"{league}/adjustments", {"player": "Ana", "points": -2, "reason": "Late"}
        ),
        lambda: club.organiser.call(
            "PUT", f"/players/{player(club, 'Dee')}/merge", {"into": player(club, "Ben")}
        ),
        lambda: club.organiser.patch(league, {"games": ["Hive"]}),
        lambda: edit(club, path, game="Hive"),
        lambda: club.scorer.record(played("Eli Ana", game="Hive Pocket")),
        lambda: club.organiser.post("/games", {"name": "Hive", "aliases": ["Hive Pocket"]}),
        lambda: club.organiser.post("/games", {"name": "Hive", "aliases": []}),
        lambda: end(club, league),
    ]
    for step in steps:
        step()
        then[head(club)] = standings(club, league)

    assert len({json.dumps(table) for table in then.values()}) > 6
    for position, table in then.items():
        assert standings(club, league, f"at={position}") == table


@pytest.mark.parametrize(
    ("at", "rows"), [("2020-01-01", 0), ("2999-01-01T09:00:00+09:00", 2), ("0", 0), ("9" * 30, 2)]
)
def test_a_moment_is_a_position_or_a_time(club, at, rows):
    league = found(club)
    club.scorer.record(played("Ana Ben"))

    assert len(standings(club, league, f"at={at}")) == rows
    assert club.viewer.get(f"{league}/standings?at=yesterday").status_code == 422


def test_the_timeline_says_who_did_what_and_whose_rank_it_moved(club):
    league, path = found(club), club.scorer.record(played("Ana Ben"))
    change_the_winner(club.scorer, path, "Ben")
    club.scorer.post(f"{path}/events", dispute(4, "Ana", reason="I won"))
    remedy = [{"places": {"Ana": 1}}]
    club.referee.post(f"{path}/events", ruling(dispute=5, decision="upheld", remedies=remedy))
    club.scorer.record(played("Cho Dee"))

    entries = timeline(club.viewer, league)

    assert [(one["kind"], one["by"]["role"], one["alters"]) for one in entries] == [
        ("result", "scorer", False),
        ("change", "scorer", False),
        ("change", "scorer", True),
        ("dispute", "scorer", False),
        ("ruling", "referee", True),
        ("result", "scorer", False),
    ]
    moved = {
        one["player"]: (one["before"]["rank"], one["after"]["rank"]) for one in entries[4]["ranks"]
    }
    assert (entries[3]["why"], moved) == ("I won", {"Ana": (2, 1), "Ben": (1, 2)})
    assert timeline(club.viewer, league, f"official={entries[4]['by']['id']}") == entries[4:5]
    assert timeline(club.viewer, league, f"player={player(club, 'Cho')}") == entries[5:]
    assert timeline(club.viewer, league, f"after={entries[1]['position']}&limit=2") == entries[2:4]


def test_a_stranger_reads_no_private_reason_and_no_match_that_is_out(club):
    league, path = found(club, published=True), club.scorer.record(played("Zed Ben"))
    club.scorer.record(played("Ana Ben"))
    club.referee.post(f"{path}/removal", {"reason": "Zed was not here"})
    club.referee.post(f"{league}/adjustments", {"player": "Ana", "points": -2, "reason": "Ill"})

    def read(client):
        said = json.dumps(client.get(f"{league}/timeline").json["entries"])
        return "not here" in said, "Ill" in said

    assert list(map(read, (club.visitor, club.viewer, club.referee))) == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_a_mended_round_names_its_tables_and_players(club):
    day = Day(club, NAMES[:8])
    one, other = (seats(table)[0] for table in day.begin())

    day.do("swap", one=one, other=other)

    [mended] = timeline(club.viewer, day.league, "round=1&table=2")
    assert (f"{one} to table 2" in mended["message"], mended["tables"]) == (True, [1, 2])


def test_the_cut_stays_as_it_was_made_after_a_later_ruling(club):
    day = Day(club, NAMES[:8], rounds=1, cut=2, table_size=4)
    day.play()
    first_round, before = day.tables, head(club)
    finalists = seats(day.begin("cut")[0])
    path = match_of(first_round, finalists[0])

    club.referee.post(f"{path}/events", ruling(remedies=[{"forfeit": finalists[0]}]))

    assert {row["player"] for row in day.now["standings"] if row["in_cut"]} == set(finalists)
    then = standings(club, day.league, f"at={before}")
    assert {row["player"] for row in then if row["rank"] == 1} == set(finalists)
    browser = Browser(club.app, club.viewer)
    [link] = (one for one in browser.links(day.path) if "/then" in one)
    assert browser.get(link).text.count("In the cut") == 2


def favoured(club, winner="Oli"):
    league, names = found(club, published=True), [f"P{n}" for n in range(24)]
    for first in range(0, 24, 2):
        club.scorer.record(played(" ".join(names[first : first + 2])))
    for first in range(4):
        path = club.scorer.record(played(f"P{first} P{first + 9} {winner}"))
        eventually(lambda path=path: club.viewer.get(path).json["as_of"])
        club.referee.post(f"{path}/events", ruling(remedies=[{"places": {winner: 1}}]))
    return league


def test_an_officials_own_signal_is_for_the_organiser_to_mark(club):
    league = favoured(club)
    [signal] = signals(club.organiser, league)
    address, note = f"{league}/fair-play/{signal['id']}", {"note": "I watched the videos"}

    assert (signal["kind"], signal["players"], len(signal["evidence"])) == ("official", ["Oli"], 4)
    assert club.referee.call("PUT", address, note).status_code == 403
    [marked] = club.organiser.call("PUT", address, note).json["signals"]
    assert (marked["open"], marked["looked_at"]["note"]) == (False, note["note"])

    club.scorer.record(played("P1 P2"))
    assert not signals(club.organiser, league)[0]["open"]
    path = club.scorer.record(played("P5 P6 Oli"))
    eventually(lambda: club.viewer.get(path).json["as_of"])
    club.referee.post(f"{path}/events", ruling(remedies=[{"places": {"Oli": 1}}]))
    assert signals(club.organiser, league)[0]["open"]

    club.organiser.delete(f"/players/{player(club, 'Oli')}")
    assert signals(club.organiser, league)[0]["looked_at"]["note"] == ""


def test_no_signal_reaches_a_player_but_the_bundle_gives_it_again(club, tmp_path):
    league = favoured(club)
    viewer = Browser(club.app, club.viewer)

    assert [c.get(f"{league}/fair-play").status_code for c in (club.visitor, club.scorer)] == [
        401,
        403,
    ]
    for page in (league, f"{league}/timeline", f"{league}/record.html"):
        assert "Worth a look" not in viewer.get(page).text
        assert "Oli&#39;s way" not in viewer.get(page).text
    (file := tmp_path / "bundle.json").write_bytes(club.visitor.get(f"{league}/bundle").data)
    done = run_tablelog("fair-play", file, "--json")
    assert (done.returncode, json.loads(done.stdout)["signals"][0]["players"]) == (1, ["Oli"])


def test_the_worker_counts_a_late_change_for_the_desk_and_the_seal(club):
    day = Day(club, NAMES[:4], rounds=1, cut=0)
    [table] = day.begin()
    path = f"/matches/{table['match']}"
    club.scorer.post(f"{path}/events", event("result", places={"Ana": 1}))
    change_the_winner(club.scorer, path, "Ben")
    desk = Browser(club.app, club.organiser)

    eventually(lambda: "Worth a look: 1" in desk.get(f"{day.path}/desk").text)

    assert "that nobody has looked at: 1" in desk.get(f"{day.path}/desk").text
    [signal] = signals(club.referee, day.league)
    assert (signal["kind"], signal["players"]) == ("late-change", ["Ben"])
    assert "Changed afterwards: 1" in desk.get(f"{day.path}/report").text
    desk.post(f"{day.league}/fair-play/{signal['id']}", {"note": "A slip of the finger"})
    assert "Worth a look: " not in desk.get(f"{day.path}/desk").text


def test_wins_that_nobody_confirmed_are_a_signal_while_they_decide_a_rank(club):
    league, ana, ben = found(club), member(club, "Ana").api, member(club, "Ben").api
    club.scorer.record(played("Ben Ana"))
    own = [ana.record(played("Ana Ben")) for _ in range(2)]

    assert [one["players"] for one in signals(club.referee, league, "unopposed")] == [["Ana"]]

    ben.post(f"{own[0]}/confirmations", {"player": "Ben", "events": 2})
    assert signals(club.referee, league) == []


def alterations(client, league):
    return [one["message"] for one in timeline(client, league) if one["alters"]]


def a_league_of_many(club):
    league = found(club)
    for number in range(0, 24, 2):
        club.scorer.record(played(f"P{number} P{number + 1}"))
    return league


def test_the_past_shows_a_stranger_no_match_that_is_now_private(club):
    league = found(club)
    club.scorer.record(played("Zed Yan", game="Poker"))
    club.scorer.record(played("Ana Ben"))
    then = head(club)
    club.organiser.patch(league, {"games": ["Azul"], "published": True})

    answers = [club.visitor.get(f"{league}/{one}") for one in (f"standings?at={then}", "timeline")]
    pages = [Browser(club.app).get(f"{league}/{one}") for one in (f"then?at={then}", "record.html")]

    assert [("Ana" in one.text, "Zed" in one.text) for one in answers + pages] == [(1, 0)] * 4
    assert answers[1].json["withheld"] == 1
    assert all("now private and left out: 1" in page.text for page in pages)
    assert "Zed" in club.viewer.get(f"{league}/standings?at={then}").text


def test_the_reason_for_a_revoked_penalty_is_for_officials(club):
    league = found(club, published=True)
    club.scorer.record(played("Ana Ben"))
    penalty = {"player": "Ana", "points": -2, "reason": "Hid a card", "public": True}
    id = club.referee.post(f"{league}/adjustments", penalty).json["id"]
    club.referee.delete(f"{league}/adjustments/{id}")

    readers = club.visitor, club.referee
    assert ["Hid a" in one.get(f"{league}/timeline").text for one in readers] == [False, True]


def test_an_edit_of_the_players_leaves_the_first_result_as_it_was_told(club):
    league, path = found(club), club.scorer.record(played("Ana Ben"))

    edit(club, path, results=finishers("Dee", "Ben"))

    told = timeline(club.viewer, league, f"player={player(club, 'Ana')}")
    assert [(one["message"], one["alters"]) for one in told] == [
        ("Result: 1. Ana, 2. Ben", False),
        ("Ruling. The result is now: 1. Dee, 2. Ben", True),
    ]


def test_a_change_of_scores_alone_is_a_change(club):
    league, scores = found(club), event("result", scores={"Ana": 10, "Ben": 5})
    path = club.scorer.record([start("Azul", ["Ana", "Ben"]), scores])

    again = event("result", scores={"Ana": 90, "Ben": 5})
    club.scorer.post(f"{path}/events", [event("undo", event=2), again])

    assert alterations(club.viewer, league) == [
        "The result was entered anew: 1. Ana (90), 2. Ben (5)"
    ]


def test_a_result_that_is_taken_back_for_good_is_reported(club):
    league, path = found(club), club.scorer.record(played("Ben Ana"))

    club.scorer.post(f"{path}/events", event("undo", event=2))

    assert [one["kind"] for one in signals(club.referee, league)] == ["late-change"]
    assert alterations(club.viewer, league) == ["The result was taken back. It was: 1. Ben, 2. Ana"]
    assert "Unresolved: 1" in Browser(club.app, club.viewer).get(f"{league}/record.html").text


@pytest.mark.parametrize("way", ["removing their losses", "putting them in for the winner"])
def test_a_referee_can_favour_a_player_with_no_place_ruled(club, way):
    league = a_league_of_many(club)
    club.scorer.record(played("Oli P1"))

    for number in range(0, 12, 2):
        if way.startswith("removing"):
            path = club.scorer.record(played(f"P{number} Oli"))
            club.referee.post(f"{path}/removal", {"reason": "Entered twice"})
        else:
            path = club.scorer.record(played(f"P{number} P23"))
            edit(club, path, results=finishers("Oli", "P23"))

    assert [one["players"] for one in signals(club.organiser, league, "official")] == [["Oli"]]


def test_bonuses_that_were_revoked_favour_nobody(club):
    league, bonus = a_league_of_many(club), {"player": "P3", "points": 1, "reason": "A slip"}
    ids = [club.referee.post(f"{league}/adjustments", bonus).json["id"] for _ in range(3)]
    assert len(signals(club.organiser, league)) == 1

    for id in ids:
        club.referee.delete(f"{league}/adjustments/{id}")

    assert signals(club.organiser, league) == []


def test_finding_one_player_a_seat_is_one_decision(club):
    day = Day(club, [f"P{number}" for number in range(32)])
    first, *others = day.do("seating")["rounds"][-1]["tables"]

    for table in others[:4]:
        day.do("swap", one=seats(first)[0], other=seats(table)[0])

    assert signals(club.organiser, day.league) == []


def test_an_import_into_no_league_is_one_entry_of_each_league_that_counts_it(club):
    league = found(club, all_imports=True)
    rows = (f"{n},2026-03-05,Azul,A{n},1\n{n},2026-03-05,Azul,B{n},2\n" for n in range(3))

    club.organiser.post(
        "/imports", data=("match,date,game,player,place\n" + "".join(rows)).encode()
    )

    [entry] = timeline(club.viewer, league)
    assert (entry["message"], len(entry["ranks"])) == ("A file was imported. New matches: 3", 6)


def test_a_circuit_tells_of_a_stage_that_was_reopened_but_not_why(club):
    day = Day(club, NAMES[:4], name="One", rounds=1, cut=0)
    day.play()
    day.do("seal")
    tour = circuit(club, day.league, published=True)

    day.do("reopening", reason="An appeal")

    assert alterations(club.visitor, tour) == ["One: Reopened after a seal"]
    assert "An appeal" not in club.visitor.get(f"{tour}/timeline").text


def test_a_slip_opens_the_timeline_though_another_table_has_a_dispute(club):
    day = Day(club, NAMES)
    own, other = day.play()
    club.referee.post(
        f"/matches/{other['match']}/events", dispute(2, seats(other)[1], reason="Miscounted")
    )
    link = Browser(club.app, club.scorer).link_from(f"/matches/{own['match']}/link")
    (phone := Browser(club.app)).get(link)

    pages = [phone.get(f"{day.league}/{one}") for one in ("timeline", "then?at=1")]

    told = [("disputed an event" in one.text, "Miscounted" in one.text) for one in pages]
    assert told == [(True, False)] * 2
    assert phone.get(f"{day.league}/record.html").status_code == 200


def test_a_stranger_can_open_the_timeline_after_a_table_was_mended(club):
    day = Day(club, NAMES)
    one, other = day.begin()
    club.referee.post(f"/matches/{one['match']}/events", ruling(reason="A warning"))
    day.do("swap", one=seats(one)[0], other=seats(other)[0])
    assert club.organiser.patch(day.path, {"published": True}).status_code == 200

    page = Browser(club.app).get(f"{day.league}/timeline").text

    assert ("The seats were mended" in page, "A warning" in page) == (True, False)


def test_a_referee_who_plays_under_the_same_name_cannot_mark_their_own_gain(club):
    league = found(club)
    change_the_winner(club.scorer, club.scorer.record(played("Ana Ben")), "Ben")
    token = club.organiser.post("/tokens", {"role": "referee", "name": "ben"}).json["token"]
    [signal] = signals(club.referee, league)

    def mark(client):
        return client.call("PUT", f"{league}/fair-play/{signal['id']}", {"note": "Fine"})

    assert [mark(one).status_code for one in (Client(club.app, token), club.referee)] == [403, 200]


def test_the_desk_says_that_a_ruling_changed_what_the_table_reported(club):
    day = Day(club, NAMES[:4], rounds=1, cut=0)
    [table] = day.play()

    edit(club, f"/matches/{table['match']}", results=finishers(*seats(table)[::-1]))

    assert "corrected the record" in Browser(club.app, club.organiser).get(f"{day.path}/desk").text


def test_upholding_a_dispute_warns_that_it_undoes_a_later_edit(club):
    path = club.scorer.record([start("Azul", NAMES[:3]), event("result", places={"Ana": 1})])
    proposed = [{"replace": 2, "with": event("result", places={"Ben": 1})}]
    club.scorer.post(f"{path}/events", dispute(2, "Ben", changes=proposed))
    edit(club, path, results=finishers(*NAMES[:3]))

    upheld = ruling(dispute=3, decision="upheld", changes=proposed)
    [warning] = club.referee.post(f"{path}/preview", upheld).json["warnings"]

    assert warning["message"] == "It replaces what ruling 4 corrected after the dispute."


def test_a_past_table_is_exported_under_its_own_day(club):
    answer = club.viewer.get(f"{found(club)}/standings?at=2020-01-05T10:00&format=csv")

    assert "standings 2020-01-05.csv" in answer.headers["Content-Disposition"]
