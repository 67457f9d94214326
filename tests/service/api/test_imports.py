import io
import json

import openpyxl
import pytest

from service.importing import importer
from tests.support.leagues import found, played, points, standings
from tests.support.logs import DUEL, as_file, event, ruling, start
from tests.support.results import CLEAN, FORMS, HEADER, ROWS, TABLE, as_csv, brief


def upload(club, data, query="league=Spring"):
    return club.organiser.post(f"/imports?{query}", data=data)


def counts(answer):
    return answer.status_code, answer.json["new"], answer.json["already_imported"]


@pytest.fixture
def league(club):
    return found(club)


@pytest.mark.parametrize("file", FORMS, ids=lambda path: path.name)
def test_a_file_gives_the_same_table_in_a_league_and_imports_once(club, league, file):
    assert counts(upload(club, file.read_bytes())) == (201, 3, 0)
    assert counts(upload(club, file.read_bytes())) == (200, 0, 3)
    assert brief(standings(club, league)) == TABLE


def test_a_dry_run_shows_everything_and_stores_nothing(club, league):
    club.organiser.post("/players", {"name": "Anna"})
    data = CLEAN.replace(b"Dee,1", b"Dee,won")

    told = upload(club, data, "league=Spring&dry_run=true").json

    assert (told["found"], told["new_players"]) == (3, ["Ana", "Ben", "Cho", "Dee", "민준"])
    assert told["lookalikes"] == [{"name": "Ana", "like": ["Anna"]}]
    assert told["matches"][0]["results"][0] == {
        "player": "Ana",
        "place": 1,
        "score": 120,
        "side": None,
    }
    assert [(problem["row"], problem["column"]) for problem in told["problems"]] == [(9, "D")]
    assert upload(club, data).status_code == 422
    assert club.viewer.get("/matches").json["matches"] == []
    assert len(club.viewer.get("/players").json["players"]) == 1


def test_a_longer_file_adds_only_what_is_new_and_identical_rematches_stay_two(club, league):
    rematch = b"2026-03-05,5,3\n"

    assert counts(upload(club, b"date,Ana,Ben\n" + rematch * 2)) == (201, 2, 0)
    assert counts(upload(club, b"date,Ben,Ana\n" + b"2026-03-05,3,5\n" * 3)) == (201, 1, 2)
    assert points(club, league) == {"Ana": 300, "Ben": 0}


def test_a_changed_result_is_reported_and_next_seasons_ids_are_new(club, league):
    upload(club, CLEAN)

    changed = upload(club, CLEAN.replace(b"120", b"125"))

    assert counts(changed) == (200, 0, 3)
    assert "Row 2: This match was imported before with another result" in changed.json["notices"][0]
    assert counts(upload(club, CLEAN.replace(b"2026", b"2027"))) == (201, 3, 0)


def test_an_import_belongs_to_its_league_until_it_is_imported_into_another(club, league):
    other = found(club, name="Autumn")
    upload(club, CLEAN)
    assert points(club, other) == {}

    assert counts(upload(club, CLEAN, "league=Autumn")) == (201, 0, 3)

    assert brief(standings(club, other)) == TABLE


def test_an_import_is_withdrawn_as_a_whole_and_can_be_made_again(club, league):
    club.scorer.record(played("Ana Zed"))
    import_id = upload(club, CLEAN).json["id"]

    club.organiser.delete(f"/imports/{import_id}")

    assert points(club, league) == {"Ana": 100, "Zed": 0}
    assert len(club.viewer.get("/matches").json["matches"]) == 1
    assert club.viewer.get("/imports").json["imports"][0]["withdrawn"]
    assert counts(upload(club, CLEAN)) == (201, 3, 0)


def test_the_import_asks_which_namesake_is_meant(club, league):
    _, second = (club.organiser.post("/players", {"name": "Ana"}).json["id"] for _ in range(2))

    assert second in upload(club, CLEAN).json["detail"]
    upload(club, CLEAN, f"league=Spring&player=ana={second}")

    assert standings(club, league)[0]["player_id"] == second


def test_a_league_of_one_game_takes_a_file_as_that_game(club):
    league = found(club, games=["Jungle Speed"])
    crowd = as_csv([HEADER[:4], *([1, "", f"P{n}", n] for n in range(1, 12))])

    upload(club, b"Ana,Ben\n12,0\n")

    assert points(club, league) == {"Ben": 100, "Ana": 0}
    assert "at most 10 players" in upload(club, crowd).json["detail"]


def test_choosing_a_leagues_game_keeps_an_import_that_named_none(club, league):
    upload(club, CLEAN)

    club.organiser.patch(league, {"games": ["Speedy Pickers"]})

    assert brief(standings(club, league)) == TABLE


def test_a_match_log_is_imported_with_every_event(club, league):
    log = as_file([*DUEL, event("stop"), ruling(remedies=[{"forfeit": "Ben"}])])

    assert [counts(upload(club, log)) for _ in range(2)] == [(201, 1, 0), (200, 0, 1)]
    assert points(club, league)["Ben"] == 0
    assert club.viewer.get("/matches").json["matches"][0]["as_of"] == 6


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
def test_exported_results_import_again_to_the_same_table(club, other_club, league, form):
    upload(club, CLEAN)
    kims = [
        {"name": f"Kim {n}", "id": club.organiser.post("/players", {"name": "Kim"}).json["id"]}
        for n in (1, 2)
    ]
    players = ["=1+1", "'@x", "#N/A", "007", *kims, {"name": "Guest", "anonymous": True}]
    scores = {"=1+1": 1.234, "Guest": 1, "Kim 2": 0.5, "007": -3, "#N/A": 0}
    club.scorer.record([start("Go", players), event("result", scores=scores, unplaced=["'@x"])])
    copy = found(other_club)

    exported = club.viewer.get(f"{league}/results?format={form}").data

    assert counts(upload(other_club, exported)) == (201, 4, 0)
    assert counts(upload(club, exported)) == (200, 0, 4)
    assert brief(standings(other_club, copy)) == brief(standings(club, league))
    scored = {r["player"]: r["results"][0]["score"] for r in standings(other_club, copy)}
    assert scored["=1+1"] == 1.234


def test_a_name_that_looks_like_a_formula_stays_text(club, league):
    club.scorer.record(played("=1+1 민준"))

    as_text = club.viewer.get(f"{league}/standings?format=csv").data
    workbook = club.viewer.get(f"{league}/standings?format=xlsx").data

    assert as_text.startswith(b"\xef\xbb\xbf")
    assert as_text.decode().splitlines()[1].startswith("1,'=1+1,100")
    name = openpyxl.load_workbook(io.BytesIO(workbook)).active["B2"]
    assert (name.value, name.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("data", "stage"), [(as_csv([HEADER, *ROWS]), "done"), (b"?", "refused")], ids=range(2)
)
def test_an_import_can_report_its_progress(club, league, data, stage):
    answer = upload(club, data, "league=Spring&progress=true")

    first, *_, last = map(json.loads, answer.data.splitlines())

    assert ("stage" in first, last["stage"]) == (True, stage)


def test_a_file_past_a_limit_is_413(club, league):
    assert upload(club, b"x" * 34_000_000).status_code == 413
    assert upload(club, b"a," * 600).status_code == 413


def test_an_import_that_fails_unexpectedly_still_ends_its_progress(club, league, monkeypatch):
    monkeypatch.setattr(importer, "_judged", lambda *_: 1 / 0)

    answer = upload(club, as_csv([HEADER, *ROWS]), "league=Spring&progress=true")

    last = json.loads(answer.data.splitlines()[-1])
    assert (last["stage"], last["status"]) == ("refused", 500)
