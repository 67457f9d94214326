import io

import pytest

from events.formats import wire
from events.formats.logs import read_log
from events.games.simulation import SIMULATORS, simulate
from service.pages.matches.event_forms import EventForms
from tests.support.leagues import found, played, player, points
from tests.support.logs import DUEL, as_file, event, ruling, second_round_with, start
from tests.support.results import CLEAN


def last_event(club, path):
    recorded = club.viewer.get(f"{path}/events").json["events"][-1]
    return {
        k: v
        for k, v in recorded.items()
        if k not in ("id", "number", "position") and "recorded" not in k
    }


def comparable(event):
    """A form has no field for `ms`, and lists hands by seat."""
    return event | {"ms": None, "hands": sorted(event.get("hands", ()), key=str)}


@pytest.mark.parametrize("game", SIMULATORS)
def test_the_form_of_any_event_reads_back_as_that_event(game):
    for seed in range(12):
        match = read_log(as_file(simulate(game, seed))).audit().match
        forms = EventForms(match, {})
        for play in match.events[1:]:
            form = forms.filled(play)
            form["type"] = play.type

            assert comparable(forms.read(form)) == comparable(wire.write(play))


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("ring-red", event("flip", player="Cho", card="ring-red")),
        ("c 2 d an", event("claim", player="Ben", as_="duel", against=["Ana"])),
        (
            "claim hands=2,3,-,-",
            event(
                "claim", hands=[{"player": "Ana", "fingers": 2}, {"player": "Ben", "fingers": 3}]
            ),
        ),
        (
            "a a-x b-x - c-x",
            event("flip_all", cards={"Ana": "a-x", "Ben": "b-x", "Dee": "c-x"}, irregular=True),
        ),
        ("k", event("knock")),
        ("u", event("undo", event=3)),
    ],
)
def test_shorthand_is_one_move_and_is_stored_once(club, signed_in, line, meant):
    path, scorer = club.scorer.record(DUEL[:3]), signed_in(club.scorer)
    entry = {"id": "a", "expect": 3, "line": line, "irregular": "yes"}

    assert [scorer.post(f"{path}/entries", entry).json for _ in range(2)] == [{"expect": 4}] * 2
    assert last_event(club, path) == meant


@pytest.mark.parametrize("line", ["'", "fo 9", "k 1 2", "a x-y", "nonsense word", "''"])
def test_bad_shorthand_is_explained(club, signed_in, line):
    path = club.scorer.record(DUEL[:3])

    assert (
        signed_in(club.scorer)
        .post(f"{path}/entries", {"id": "a", "expect": 3, "line": line})
        .status_code
        == 422
    )


def test_one_undo_takes_back_all_of_everyone_passes(club, signed_in):
    path = club.scorer.record(second_round_with("swap", "stand", "reserve")[:12])
    scorer, before = signed_in(club.scorer), club.viewer.get(f"{path}/replay").json["table"]

    scorer.post(f"{path}/entries", {"id": "a", "expect": 12, "type": "everyone_passes"})
    scorer.post(f"{path}/entries", {"id": "b", "expect": 14, "type": "undo"})

    report = club.viewer.get(f"{path}/replay").json
    assert (report["events"], report["table"]) == (16, before)


def test_a_swap_numbers_the_tiles_that_come_in(club, signed_in):
    path = club.scorer.record(second_round_with("swap", "stand", "reserve"))
    swap = {"do": "type=special&player=Ana&card=o1", "tiles_out": "hobby-1", "drawn.hobby": 1}

    signed_in(club.scorer).post(f"{path}/entries", swap | {"id": "a", "expect": 15})

    assert last_event(club, path)["tiles_in"] == ["hobby-8"]


def test_a_ruling_is_made_with_forms(club, signed_in):
    path, referee = club.referee.record([*DUEL, ruling()]), signed_in(club.referee)
    fields = {
        "event": 3,
        "expect": 5,
        "reason": "Video",
        "overturns": 5,
        "annul": "yes",
        "forfeit": "Dee",
    }
    fields |= {"correction": "insert", "type": "foul", "foul-player": "Cho", "flip-player": "Ana"}
    fields |= {"adjust.0": "-1.5", "places.1": 1}

    assert "With this ruling" in referee.post(f"{path}/rule", fields | {"preview": "yes"}).text
    assert referee.post(f"{path}/rule", fields | {"expect": 4}).status_code == 409
    referee.post(f"{path}/rule", fields)

    assert last_event(club, path) == ruling(
        reason="Video",
        overturns=5,
        changes=[{"insert_after": 3, "event": event("foul", player="Cho")}],
        remedies=[
            {"adjust": "Ana", "amount": -1.5},
            {"places": {"Ben": 1}},
            {"forfeit": "Dee"},
            {"annul": True},
        ],
    )


def test_the_seats_are_mended_with_a_form(club, signed_in):
    path = club.scorer.record(start(players=["Ana", "Ben"], options={"finish": "all"}))
    fields = {
        "event": 1,
        "expect": 1,
        "reason": "Seats",
        "correction": "seats",
        "seat.0": 2,
        "seat.1": 1,
    }

    signed_in(club.referee).post(f"{path}/rule", fields)

    assert last_event(club, path)["changes"][0]["with"] == start(
        players=["Ben", "Ana"], options={"finish": "all"}
    )


def test_confirmations_lock_the_undo_and_a_change_voids_them(club):
    path = club.scorer.record(played("Ana Ben"))

    def confirm(who, events=2):
        return club.scorer.post(f"{path}/confirmations", {"player": who, "events": events})

    assert confirm("Ana", events=1).status_code == 409
    assert confirm("ana").json == {
        "players": ["Ana"],
        "confirmed": False,
        "on_their_own_phones": [],
    }
    assert confirm("Ben").json["confirmed"]
    assert club.scorer.post(f"{path}/events", event("undo", event=2)).status_code == 403
    assert club.referee.post(f"{path}/events", event("undo", event=2)).status_code == 201
    assert club.viewer.get(f"{path}/confirmations").json["players"] == []
    assert confirm("Ana", events=3).status_code == 409


def test_a_league_is_kept_with_forms(club, signed_in):
    league, organiser = found(club), signed_in(club.organiser)
    club.scorer.record(played("Anna Zed"))
    club.organiser.post("/players", {"name": "Bénn"})

    def upload(**fields):
        return organiser.post(f"{league}/import", fields | {"file": (io.BytesIO(CLEAN), "x.csv")})

    assert 'value="Ana=Anna"' in upload().text
    upload(player="Ana=Anna", commit="yes")
    organiser.post(f"{league}/settings", {"name": "Spring", "points": "3, 1"})
    organiser.post(
        f"{league}/decisions",
        {"player": player(club, "Anna"), "points": "2", "reason": "Late", "date": "2026-01-02"},
    )

    assert points(club, league)["Anna"] == 5
    assert (
        organiser.post(f"{league}/settings", {"name": "Spring", "starts": "soon"}).status_code
        == 422
    )
    assert "2 Jan 2026 · Late" in organiser.get(f"{league}/adjustments").text


def test_the_catalogue_keeps_a_face_once(club):
    card = {"kind": "Auction", "pays": 40, "bonus": {"kind": "single", "category": "취미"}}

    [stored] = club.scorer.post("/catalogue", {"cards": [card], "shapes": ["Ring", "ring"]}).json[
        "cards"
    ]

    assert (stored["id"], stored["bonus"]["category"]) == ("a1", "hobby")
    assert club.viewer.get("/catalogue").json["shapes"] == ["ring"]
    assert club.scorer.post("/catalogue", {"cards": [stored | {"pays": 50}]}).status_code == 409
