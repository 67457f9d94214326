"""A league that is kept from a sheet which people keep editing."""

import io
import json
from urllib.parse import unquote

import pytest
from python_calamine import CalamineWorkbook

from events.stamps import as_datetime, now
from service.application.leagues import imports
from tests.support.leagues import found, mentions, played, player, points, standings
from tests.support.results import CLEAN, as_xlsx, brief
from tests.support.syncing import MENDED, SHEET, agrees, edit, match_of, send, tally


@pytest.fixture
def league(club):
    league = found(club)
    assert tally(send(club, SHEET)) == (3, 0, 0)
    return league


def test_a_corrected_score_amends_the_match_and_keeps_its_history(club, league):
    told = send(club, MENDED, "sync=true&dry_run=true").json
    assert {move["player"]: move["after"]["rank"] for move in told["ranks"]}["Ben"] == 1
    assert agrees(club, league, SHEET)

    assert tally(send(club, MENDED)) == (0, 1, 0)

    assert agrees(club, league, MENDED)
    assert "The file was changed" in club.viewer.get(f"{match_of(club, '2026-03-05')}/log").text
    assert send(club, MENDED).status_code == 200


def test_a_corrected_spelling_doubles_nothing(club, league):
    respelt = SHEET.replace("Ben", "Benn")

    assert tally(send(club, respelt, "sync=true&player=Benn=Ben")) == (0, 0, 0)

    assert agrees(club, league, respelt)


def test_two_spellings_in_a_first_file_can_be_one_person_and_stay_so(club):
    league, data = found(club), "1st,2nd\nAnna,Ben\nAna,Cho\n"
    send(club, data, "sync=true&player=Ana=Anna")
    send(club, data + "Ana,Ben\n")

    assert points(club, league) == {"Anna": 300, "Ben": 0, "Cho": 0}


def test_erasure_takes_a_remembered_misspelling_too(club, league):
    send(club, "1st,2nd\nBenn,Cho\n", "player=Benn=Ben")
    assert b"Benn" in club.organiser.get("/club/events").data

    club.organiser.delete(f"/players/{player(club, 'Ben')}")

    assert not mentions(club.organiser.get("/club/events").text, "Benn")


def test_without_a_sync_an_import_only_adds_and_says_what_is_missing(club, league):
    answer = send(club, MENDED, "")

    assert tally(answer) == (1, 0, 0)
    assert "no longer has: 1" in answer.json["notices"][0]
    assert tally(send(club, MENDED)) == (0, 0, 1)
    assert agrees(club, league, MENDED)


def test_a_file_that_cannot_be_read_whole_removes_nothing(club, league):
    assert send(club, SHEET.replace("10,30,20", "10,x y,20")).status_code == 422
    assert agrees(club, league, SHEET)


def test_a_mend_by_hand_survives_until_the_file_contradicts_it(club, league):
    edit(club, match_of(club, "2026-03-05"), "Cho", "Ben", "Ana")
    by_hand = points(club, league)

    assert tally(send(club, SHEET)) == (0, 0, 0)
    assert "--conflicts keep" in send(club, MENDED).json["detail"]
    assert tally(send(club, MENDED, "sync=true&conflicts=keep")) == (0, 1, 0)
    assert tally(send(club, MENDED)) == (0, 0, 0)
    assert points(club, league) == by_hand

    again = MENDED.replace("30,40", "30,45")
    send(club, again, "sync=true&conflicts=file")
    assert agrees(club, league, again)


@pytest.mark.parametrize(("answer", "matches"), [("keep", 3), ("file", 2)])
def test_a_mended_match_that_leaves_the_file_is_asked_about(club, league, answer, matches):
    edit(club, match_of(club, "2026-03-05"), "Cho", "Ben", "Ana")
    shorter = SHEET.replace("2026-03-05,30,20,10\n", "")

    assert send(club, shorter).status_code == 422
    send(club, shorter, f"sync=true&conflicts={answer}")

    assert max(row["played"] for row in standings(club, league)) == matches
    assert tally(send(club, shorter)) == (0, 0, 0)


def test_a_match_that_was_left_out_stays_out_when_it_is_corrected(club, league):
    club.organiser.delete(league + match_of(club, "2026-03-05"))

    send(club, MENDED)

    assert agrees(club, league, SHEET.replace("2026-03-05,30,20,10\n", ""))


def test_an_erased_member_does_not_come_back_by_name(club, league):
    club.organiser.delete(f"/players/{player(club, 'Ben')}")

    told = send(club, MENDED + "2026-03-26,5,6,7\n").json

    assert "was erased" in told["notices"][0]
    assert told["new_players"] == []
    assert len(standings(club, league)) == 3
    assert not mentions(club.viewer.get(f"{league}/bundle").text, "Ben")


def test_a_sync_changes_no_other_league_that_imported_the_file(club, league):
    autumn = found(club, name="Autumn")
    send(club, SHEET, league="Autumn")

    send(club, changed := MENDED.replace("2026-03-19,15,,25\n", ""))

    assert agrees(club, league, changed)
    assert agrees(club, autumn, SHEET)


def test_withdrawing_says_what_it_removes_and_empties_no_other_league(club, league):
    autumn = found(club, name="Autumn")
    send(club, SHEET, league="Autumn")
    first, second = club.viewer.get("/imports").json["imports"]

    told = club.organiser.get(f"/imports/{first['id']}/withdrawal").json
    club.organiser.delete(f"/imports/{first['id']}")

    assert [(one["name"], one["matches"]) for one in told["leagues"]] == [("Spring", 3)]
    assert first["recorded"] <= second["recorded"]
    assert standings(club, league) == []
    assert agrees(club, autumn, SHEET)
    club.organiser.delete(f"/imports/{second['id']}")
    assert standings(club, autumn) == []
    assert tally(send(club, SHEET)) == (3, 0, 0)


def test_a_league_remembers_how_its_file_is_read(club):
    league, data = found(club), "date,Ana,Ben,Lead\n5 Mar,1,2,7\n"
    send(club, data, "sync=true&year=2026&order_by=place&ignore=Lead")

    assert tally(send(club, data + "12 Mar,1,2,9\n")) == (1, 0, 0)
    assert points(club, league) == {"Ana": 200, "Ben": 0}
    assert not mentions(club.viewer.get(f"{league}/bundle").text, "Lead")
    assert send(club, data, "afresh=true").status_code == 422


def test_an_import_finishes_while_guests_keep_arriving(club, monkeypatch):
    league, guests, plan = found(club), iter(["Cho", *range(50)]), imports.Plan

    def plan_and_be_overtaken(*given):
        planned = plan(*given)
        club.organiser.post("/players", {"name": str(next(guests))})
        return planned

    monkeypatch.setattr(imports, "Plan", plan_and_be_overtaken)

    assert tally(send(club, SHEET)) == (3, 0, 0)
    assert agrees(club, league, SHEET)
    assert len(club.viewer.get("/players").json["players"]) == 3


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize(("language", "heading"), [("en", "Player"), ("ko", "플레이어")])
def test_an_export_is_named_headed_for_its_reader_and_imports_again(
    club, other_club, kind, language, heading
):
    league, copy = found(club, name="봄/Spring"), found(other_club)
    send(club, CLEAN, "lowest_wins=true", league.split("/")[-1])

    export = club.viewer.get(f"{league}/results?format={kind}&language={language}")
    send(other_club, export.data)

    name = unquote(export.headers["Content-Disposition"])
    assert "봄-Spring" in name
    assert f"{as_datetime(now()).date()}.{kind}" in name
    assert kind == "xlsx" or heading in export.text.splitlines()[0]
    assert brief(standings(other_club, copy)) == brief(standings(club, league))
    assert other_club.viewer.get(f"{copy}/results").json["results"][0]["lowest_wins"]


@pytest.mark.parametrize("name", ["A\uffffB", "A\ufffeB", "A_x0042_C"])
def test_a_workbook_holds_any_name(club, name):
    league = found(club, name=name)
    club.scorer.post("/matches", data=json.dumps(played(f"{name} Ben")))

    export = club.viewer.get(f"{league}/standings?format=xlsx").data

    sheet = CalamineWorkbook.from_filelike(io.BytesIO(export)).get_sheet_by_index(0)
    assert sheet.to_python()[1][1] == name


def test_a_forgotten_direction_is_asked_about_and_turns_no_table_over(club):
    league, respelt = found(club), SHEET.replace("Ben", "Benn")
    send(club, SHEET, "sync=true&lowest_wins=true")

    assert "--lowest-wins" in send(club, SHEET, "sync=true&afresh=true").json["detail"]
    assert tally(send(club, respelt, "sync=true&player=Benn=Ben")) == (0, 0, 0)
    assert tally(send(club, respelt, "sync=true&highest_wins=true")) == (0, 3, 0)
    assert agrees(club, league, respelt)


@pytest.mark.parametrize("names", [("name=golf.csv", "name=catan.csv"), ("", "")])
def test_choices_about_one_file_are_not_used_for_another(club, names):
    league = found(club)
    club.organiser.post(
        f"/imports?league=Spring&lowest_wins=true&{names[0]}", data="Ana,Ben\n70,80\n"
    )

    answer = club.organiser.post(f"/imports?league=Spring&{names[1]}", data="Ana,Ben\n10,7\n")

    assert points(club, league) == {"Ana": 200, "Ben": 0}
    assert "--sync" not in str(answer.json["notices"])


def test_a_remembered_year_is_asked_again_when_another_date_comes_first(club):
    found(club)
    send(club, "date,Ana,Ben\n5 Dec,10,20\n9 Jan,10,30\n", "sync=true&year=2025")

    assert "--year" in send(club, "date,Ana,Ben\n9 Jan,10,30\n5 Dec,10,20\n").json["detail"]


def test_a_new_sheet_is_asked_about_once(club):
    found(club)
    one, two = ([["Ana", "Ben"], [score, 20]] for score in (10, 30))
    send(club, as_xlsx(March=one, Old=two), "sync=true&sheet=March")
    assert tally(send(club, as_xlsx(March=one, Old=two))) == (0, 0, 0)
    grown = as_xlsx(March=one, Old=two, April=two)

    assert "new sheet" in send(club, grown).json["detail"]
    assert tally(send(club, grown, "sync=true&sheet=March&sheet=April")) == (1, 0, 0)
    assert tally(send(club, grown)) == (0, 0, 0)


def test_a_file_that_was_imported_for_every_league_is_synced_in_one(club):
    league, autumn = found(club), found(club, name="Autumn")
    club.organiser.post("/imports?name=league.csv", data=SHEET)

    assert tally(send(club, MENDED)) == (0, 1, 0)

    assert agrees(club, league, MENDED)
    assert agrees(club, autumn, SHEET)
    assert tally(send(club, MENDED)) == (0, 0, 0)


def test_a_new_row_is_not_left_out_for_resembling_one_that_was(club):
    league = found(club)
    send(club, "date,1st,2nd\n2026-03-05,Ana,Ben\n")
    club.organiser.delete(league + match_of(club, "2026-03-05"))
    later = "date,1st,2nd\n2026-03-05,Ana,Cho\n"

    assert send(club, later).status_code == 422
    send(club, later, "sync=true&conflicts=file")
    assert agrees(club, league, later)


def test_a_sync_changes_no_league_that_took_the_match_by_hand(club, league):
    autumn = found(club, name="Autumn")
    club.organiser.call("PUT", autumn + match_of(club, "2026-03-05"))

    send(club, MENDED)

    assert agrees(club, league, MENDED)
    assert points(club, autumn) == {"Ana": 100, "Ben": 50, "Cho": 0}


def test_a_kept_match_is_not_doubled_when_its_row_comes_back(club, league):
    edit(club, match_of(club, "2026-03-05"), "Cho", "Ben", "Ana")
    by_hand = points(club, league)
    send(club, SHEET.replace("2026-03-05,30,20,10\n", ""), "sync=true&conflicts=keep")

    assert tally(send(club, SHEET)) == (0, 0, 0)
    assert points(club, league) == by_hand


def test_renumbering_a_mended_match_is_no_conflict(club):
    found(club)
    send(club, "match,date,Ana,Ben\n1,2026-03-05,30,20\n")
    edit(club, match_of(club, "2026-03-05"), "Ben", "Ana")

    assert tally(send(club, "match,date,Ana,Ben\n2,2026-03-05,30,20\n")) == (0, 0, 0)


def test_a_newcomer_in_an_erased_player_s_row_is_not_taken_for_them(club):
    league = found(club)
    send(club, "date,1st,2nd\n2026-03-05,Ana,Ben\n")
    club.organiser.delete(f"/players/{player(club, 'Ben')}")

    send(club, "date,1st,2nd\n2026-03-05,Ana,Dan\n")

    assert points(club, league) == {"Ana": 100, "Dan": 0}


def test_two_erased_players_who_tied_both_stay_nameless(club):
    data = "date,Ana,Ben,Cho\n2026-03-05,30,20,20\n"
    found(club)
    send(club, data, "sync=true&highest_wins=true")
    for name in ("Ben", "Cho"):
        club.organiser.delete(f"/players/{player(club, name)}")

    assert send(club, data + "2026-03-12,5,6,7\n").json["new_players"] == []
    assert not mentions(club.organiser.get("/club/events").text, "Ben")
