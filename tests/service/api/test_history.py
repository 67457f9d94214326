"""The timeline, the table at any moment, and the fair-play check of a stored league."""

import json

import pytest

from tests.support.editing import edit, finishers
from tests.support.forms import Browser
from tests.support.leagues import end, found, played, player, standings
from tests.support.logs import dispute, event, ruling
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
