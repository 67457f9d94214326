from sqlalchemy import select

from events.ledger.verify import read_bundle, verify
from events.store.repository import Repository
from events.store.schema import metadata
from service.app import create_app
from service.upkeep.checking import check_log
from service.upkeep.checking_projections import check_projections
from tests.support.clients import Club
from tests.support.forms import Browser
from tests.support.leagues import found, played, player, standings
from tests.support.logs import claim, dispute, event, flip, ruling, start
from tests.support.results import brief

PERSONAL = ["Zenobia", "zenobia", "Zeno", "제노", "My wrist hurts", "Late again"]


def test_erasing_leaves_no_trace_of_a_name_and_every_proof_holds(idle):
    with idle.projecting():
        club = Club(create_app(idle), idle)
        league = found(club)
        log = [
            start(players=["Zenobia", "Ben"]),
            flip("Zenobia", "?", note="Stays"),
            claim("Ben", as_="wrong"),
        ]
        log += [event("stop"), dispute(3, by="Zenobia", reason="My wrist hurts")]
        path = club.referee.record(
            [*log, ruling(dispute=5, decision="rejected", reason="제노가 늦었다")]
        )
        elsewhere = club.scorer.record(
            [*played("Ben Zenon"), dispute(2, by="Ben", reason="Ask ZENOBIA")]
        )
        zenobia = player(club, "Zenobia")
        club.organiser.patch(f"/players/{zenobia}", {"aliases": ["Zeno", "제노"]})
        club.organiser.post("/tokens", {"role": "scorer", "name": "Zenobia's phone"})
        club.referee.post(
            f"{league}/adjustments", {"player": zenobia, "points": -1, "reason": "Late again"}
        )
        before, earlier = standings(club, league), club.viewer.get(f"{path}/bundle").data

        assert club.organiser.delete(f"/players/{zenobia}").status_code == 204

        renamed = [
            (rank, "Erased player 1" if who == "Zenobia" else who, n)
            for rank, who, n in brief(before)
        ]
        assert brief(standings(club, league)) == renamed
        assert "Zenon" in str(renamed)
        assert club.viewer.get(f"{path}/events").json["events"][1]["note"] == "Stays"
        assert "Player 1" in club.scorer.post(f"{path}/events", flip("Nobody", "?")).text
        bundles = [club.viewer.get(f"{one}/bundle").data for one in (path, elsewhere, league)]
    for data in (earlier, *bundles):
        verify(read_bundle(data))
    with idle.database.snapshot() as connection:
        check_log(connection, idle.signer.keys, club.id)
        check_projections(Repository(connection, club.id))
        tables = str(
            [connection.execute(select(table)).all() for table in metadata.tables.values()]
        )
    files = [file.read_bytes() for file in idle.settings.data.glob("*.sqlite3*")]
    everything = b"".join([tables.encode(), *bundles, *files]).replace(b"Zenon", b"")
    assert [word for word in (*PERSONAL, "ZENOBIA") if word.encode() in everything] == []


def test_a_namesake_keeps_their_name(club):
    first = club.scorer.record(played("Kim Ben"))
    other = club.organiser.post("/players", {"name": "Kim"}).json["id"]
    second = club.scorer.record([start("Azul", [{"name": "Kim", "id": other}, "Ben"])])

    club.organiser.delete(f"/players/{other}")

    labels = [club.viewer.get(path).json["players"][0]["label"] for path in (first, second)]
    assert labels == ["Kim", "Player 1"]


def test_texts_that_only_seem_to_name_them_can_be_kept(app, club):
    notes = ["You may not", "May was late", "Maybe", "May Lee won"]
    log = [start(players=["May", "May Lee"]), *(flip("May", "?", note=note) for note in notes)]
    path, erase = club.scorer.record(log), f"/players/{player(club, 'May')}/erase"
    browser = Browser(app, club.organiser)

    assert [note for note in notes if note in browser.get(erase).text] == notes[:2]
    browser.post(erase, {"keep": notes[0]})

    left = [one["note"] for one in club.viewer.get(f"{path}/events?after=1").json["events"]]
    assert left == [notes[0], "[erased]", *notes[2:]]


def test_a_seat_that_was_moved_to_someone_else_loses_the_erased_label(club):
    path = club.scorer.record(played("Wrongo Ben"))
    wrong, right = player(club, "Wrongo"), club.organiser.post("/players", {"name": "Kim"}).json
    club.organiser.call("PUT", f"{path}/players/0", {"id": right["id"]})

    club.organiser.delete(f"/players/{wrong}")

    assert "Wrongo" not in club.viewer.get(f"{path}/log").text


def test_each_erased_player_keeps_a_number_of_their_own(club):
    club.scorer.record(played("Ana Ben"))
    twin, ana, ben = (
        club.organiser.post("/players", {"name": "Ann"}).json["id"],
        *(player(club, name) for name in ("Ana", "Ben")),
    )
    club.organiser.call("PUT", f"/players/{twin}/merge", {"into": ana})

    for path in (ana, ben, ana, f"{twin}/merge"):
        assert club.organiser.delete(f"/players/{path}").status_code < 300

    names = [club.viewer.get(f"/players/{id}").json["name"] for id in (ana, ben, twin)]
    assert names == ["Erased player 1", "Erased player 2", "Erased player 3"]
