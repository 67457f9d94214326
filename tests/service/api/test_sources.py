"""A league's files, each in its versions, whatever they are called."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from events.club.events import Imported
from tests.support.clients import Club
from tests.support.leagues import end, found, player, points, standings
from tests.support.members import member
from tests.support.results import as_csv, brief, table_of
from tests.support.syncing import MENDED, SHEET, agrees, match_of, send, tally

HEADER = "Date,Game,Ana,Micheal,Cho\n"
WEEKS = [f"2026-03-{day:02},Azul,{30 + day},{50 - day},{day % 7 * 9}\n" for day in range(1, 15)]


def sheet(rows):
    return HEADER + "".join(rows)


@pytest.fixture
def league(club):
    return found(club)


@pytest.mark.parametrize(("was", "now"), [("Micheal", "Michael"), ("Azul", "Azul 2")])
def test_a_respelt_sheet_under_a_new_name_replaces_its_last_version(club, league, was, now):
    send(club, sheet(WEEKS[:6]), name="week1.xlsx")
    respelt = sheet(WEEKS[:7]).replace(was, now)

    answer = send(club, respelt, name="week2.xlsx")

    assert tally(answer) == (1, 6, 0)
    assert answer.json["replaces"] == ["week1.xlsx"]
    assert agrees(club, league, respelt)


@pytest.mark.parametrize("says_what_it_replaces", [True, False])
def test_a_correction_reaches_the_rows_of_every_earlier_version(
    club, league, monkeypatch, says_what_it_replaces
):
    with monkeypatch.context() as earlier_release:
        if not says_what_it_replaces:
            earlier_release.setattr(
                "service.importing.plan.Comparison.verdict", lambda *_: ((), ())
            )
            earlier_release.setattr(
                "service.importing.importer.Imported", lambda replaces, **rest: Imported(**rest)
            )
        send(club, sheet(WEEKS[:5]), name="Nov 24")
        send(club, sheet(WEEKS[:10]), name="Dec 01")
    latest = sheet(WEEKS[:1] + WEEKS[2:]).replace("38,42", "48,42")

    assert tally(send(club, latest, name="Dec 08")) == (4, 1, 1)

    assert agrees(club, league, latest)
    assert len({one["source"] for one in club.viewer.get("/imports").json["imports"]}) == 1


def test_a_match_that_two_files_hold_stays_until_both_drop_it(club, league):
    send(club, sheet(WEEKS[:5]), name="first")
    assert send(club, sheet(WEEKS[4:10]), name="second").json["replaces"] == []

    told = send(club, sheet([*WEEKS[:4], "2026-03-05,Azul,1,2,\n"]), name="first").json

    assert "kept because another file has them: 1" in told["notices"][0]
    assert agrees(club, league, sheet([*WEEKS[:10], "2026-03-05,Azul,1,2,\n"]))
    assert tally(send(club, sheet(WEEKS[:4]), name="first")) == (0, 0, 1)
    assert tally(send(club, sheet(WEEKS[5:10]), name="second")) == (0, 0, 1)
    assert agrees(club, league, sheet(WEEKS[:4] + WEEKS[5:10]))


@pytest.mark.parametrize(("answer", "rows"), [("further=true", WEEKS), ("replaces=old", WEEKS[3:])])
def test_a_file_that_begins_later_is_asked_about(club, league, answer, rows):
    send(club, sheet(WEEKS[:12]), name="old")

    assert "--replaces old" in send(club, sheet(WEEKS[3:]), name="new").json["detail"]
    tally(send(club, sheet(WEEKS[3:]), f"sync=true&{answer}", name="new"))

    assert agrees(club, league, sheet(rows))


def test_a_file_of_the_same_name_can_be_a_further_one(club, league):
    send(club, sheet(WEEKS[:4]))
    send(club, sheet(WEEKS[4:8]), "sync=true&further=true")

    assert tally(send(club, sheet(WEEKS[:3]))) == (0, 0, 1)
    assert agrees(club, league, sheet(WEEKS[:3] + WEEKS[4:8]))


def test_equal_results_with_no_day_count_in_each_further_file(club, league):
    for _ in range(2):
        for week in ("one", "two", "three"):
            data = "Winner,Loser\nAna,Ben\n" + f"Cho,{week}\n"
            is_new = week not in [
                one["name"] for one in club.viewer.get("/imports").json["imports"]
            ]
            tally(send(club, data, f"sync=true&further={is_new}", name=week))

    assert points(club, league)["Ana"] == 300


def test_a_new_name_is_read_with_the_choices_of_its_source(club, league):
    send(club, sheet(WEEKS[:5]), "sync=true&lowest_wins=true&ignore=Cho", name="week1")

    assert tally(send(club, sheet(WEEKS[:6]), name="week2")) == (1, 0, 0)
    assert tally(send(club, sheet(WEEKS[:7]), name="week3")) == (1, 0, 0)
    assert agrees(club, league, sheet(WEEKS[:7]), ignore="Cho", lowest_wins=True)


def test_a_changed_time_of_day_changes_the_order_of_the_ratings(club):
    league = found(club, scoring={"rank_by": "rating", "rating": "elo"})
    data = "Date,Winner,Loser\n2026-03-05 19:00,Ana,Ben\n2026-03-05 20:00,Ben,Ana\n"
    send(club, data)
    assert standings(club, league)[0]["player"] == "Ben"

    assert tally(send(club, later := data.replace("19:00", "21:00"))) == (0, 1, 0)

    assert standings(club, league)[0]["player"] == "Ana"
    assert tally(send(club, later)) == (0, 0, 0)


@pytest.mark.parametrize("synced_before", [True, False])
def test_a_corrected_row_of_an_ended_season_is_not_stored_again(club, league, synced_before):
    send(club, SHEET)
    club.organiser.patch(league, {"ends": "2026-03-31"})
    end(club, league)
    summer = club.organiser.post(f"{league}/next", {"name": "Summer", "starts": "2026-04-01"})
    assert summer.status_code == 201, summer.json
    if synced_before:
        tally(send(club, SHEET + "2026-04-02,5,6,7\n", league="Summer"))

    told = send(club, MENDED + "2026-04-02,5,6,7\n", league="Summer").json

    assert "a season that has ended, and change nothing: 1" in str(told["notices"])
    assert len(club.viewer.get("/matches").json["matches"]) == 4


def test_a_member_is_not_asked_to_confirm_what_a_file_brought(club, league):
    send(club, SHEET)
    match_of(club, "2026-03-05")

    assert "Confirm" not in member(club, "Ana").get("/").text


GOALS = "Date,Home,Away,Home score,Away score\n2026-03-01,{},{},2,0\n2026-03-01,{},{},2,1\n".format
WINS = "Date,Winner,Loser\n2026-03-01,{},{}\n2026-03-01,{},{}\n".format


@pytest.mark.parametrize("form", [GOALS, WINS])
@pytest.mark.parametrize("others", ["Eve Fay Gus Hal", "Ben Cho Dee Ana", "Ana Eve Cho Fay"])
def test_results_that_agree_by_chance_never_replace_a_file_unasked(club, league, form, others):
    send(club, form("Ana", "Ben", "Cho", "Dee"), name="a")

    if (answer := send(club, form(*others.split()), name="b")).status_code == 422:
        answer = send(club, form(*others.split()), "sync=true&further=true", name="b")

    assert tally(answer) == (2, 0, 0)


@pytest.mark.parametrize("query", ["sync=true", ""])
def test_a_month_is_not_lost_because_a_file_of_all_months_came_between(club, league, query):
    send(club, sheet(WEEKS[:2]), name="jan")
    send(club, sheet(WEEKS[2:12]), name="feb")
    send(club, sheet(WEEKS[:12]), query, name="all")

    answer = send(club, sheet(WEEKS[2:12]), name="feb")

    assert answer.status_code == (422 if query else 200)
    assert agrees(club, league, sheet(WEEKS[:12]))


def test_a_further_file_of_one_name_stays_apart_when_it_comes_again(club, league):
    send(club, sheet(WEEKS[:5]))
    send(club, sheet(WEEKS[1:6]), "sync=true&further=true")

    assert tally(send(club, sheet(WEEKS[1:6]))) == (0, 0, 0)


def test_a_file_that_was_only_renamed_is_known_by_its_new_name(club, league):
    send(club, sheet(WEEKS[:3]), name="a")
    send(club, sheet(WEEKS[:3]), name="b")

    assert tally(send(club, sheet(WEEKS[5:8]), name="b")) == (3, 0, 3)


def test_one_file_does_not_undo_the_correction_of_another_unasked(club, league):
    send(club, sheet(WEEKS[:5]), name="first")
    send(club, sheet(WEEKS[4:10]), name="second")
    assert tally(send(club, sheet(WEEKS[:5]).replace("35,45", "55,45"), name="first")) == (0, 1, 0)

    assert "by another file" in send(club, sheet(WEEKS[4:11]), name="second").json["detail"]
    tally(send(club, sheet(WEEKS[4:11]), "sync=true&conflicts=keep", name="second"))

    assert agrees(club, league, sheet(WEEKS[:11]).replace("35,45", "55,45"))
    tally(send(club, sheet(WEEKS[:4]), name="first"))
    assert tally(send(club, sheet(WEEKS[4:11]), name="second")) == (0, 1, 0)
    assert agrees(club, league, sheet(WEEKS[:11]))


def test_the_other_choices_hold_after_an_ignored_column_is_deleted(club, league):
    send(club, "Date,Ana,Ben,Tip\n2026-03-01,30,20,5\n", "lowest_wins=true&ignore=Tip")

    later = "Date,Ana,Ben\n2026-03-01,30,20\n2026-03-02,31,21\n"

    assert tally(send(club, later, "")) == (1, 0, 0)
    assert points(club, league) == {"Ben": 200, "Ana": 0}


def test_a_row_that_only_gained_its_date_is_not_added_again(club, league):
    send(club, "Ana,Ben\n30,20\n", "")

    assert tally(send(club, "Date,Ana,Ben\n2026-03-01,30,20\n2026-03-02,30,20\n", "")) == (1, 0, 0)


def test_a_respelt_game_does_not_bring_an_erased_name_back(club, league):
    send(club, sheet(WEEKS[:5]))
    club.organiser.delete(f"/players/{player(club, 'Cho')}")

    assert tally(send(club, sheet(WEEKS[:6]).replace("Azul", "Azul 2"), name="new")) == (1, 5, 0)

    assert "Cho" not in points(club, league)
    assert len(points(club, league)) == 3


def plays(*ids, total):
    def play(id):
        lines = f'<player name="Ana" score="{id}" win="1"/><player name="Ben" score="0" win="0"/>'
        return f'<play id="{id}" date="2026-03-05"><item name="Azul"/>{lines}</play>'

    return f'<plays total="{total}" page="1">{"".join(map(play, ids))}</plays>'


@pytest.mark.parametrize("name", ["league.csv", "plays.xml"])
def test_one_page_of_a_longer_list_removes_nothing(club, league, name):
    send(club, plays(3, 2, 1, total=3))

    assert tally(send(club, plays(5, 4, 3, total=5), name=name)) == (2, 0, 0)
    assert tally(send(club, plays(5, 4, 3, 2, total=4), name=name)) == (0, 0, 1)
    assert points(club, league)["Ana"] == 400


def test_a_sync_follows_sides_draws_and_a_game_that_everybody_lost(club, league):
    rows = "match,date,player,team,result\n" + "".join(
        f"1,2026-03-05,{name},{{}},{{}}\n" for name in ("Ana", "Ben", "Cho", "Dee")
    )
    for cells in (
        "aWaWbLbL",
        "aWbLaWbL",
        "aDbDaDbD",
        "aLaLaLaL",
        "aWaWaWaW",
        " L L L L",
        " W L L L",
    ):
        tally(send(club, data := rows.format(*cells)))

        assert agrees(club, league, data), cells
        assert tally(send(club, data)) == (0, 0, 0)
    assert len(club.viewer.get("/matches").json["matches"]) == 1


_NAMES = st.sampled_from(["Ana", "Anna", "Ben", "Cho", "민준"])
_SCORES = st.dictionaries(_NAMES, st.integers(10, 13), min_size=2, max_size=3)
_DAYS = st.sampled_from(["2026-03-05", "2026-03-12", "2026-03-19"])
_MATCHES = st.tuples(_DAYS, st.sampled_from(["Azul", "Go"]), _SCORES)


def edited(draw, matches):
    """Each match is its number, its day, its game and its scores."""
    matches = list(matches)
    for how in draw(st.lists(st.sampled_from("sngdarob"), min_size=1, max_size=3)):
        at = draw(st.integers(0, len(matches) - 1))
        number, day, game, scores = matches[at]
        name = draw(st.sampled_from(sorted(scores)))
        if how == "s":
            matches[at] = number, day, game, scores | {name: draw(st.integers(10, 13))}
        elif how == "n":
            new = draw(st.sampled_from([f"{name}e", name.upper()]))
            matches = [
                (*rest, {new if p == name and new not in s else p: v for p, v in s.items()})
                for *rest, s in matches
            ]
        elif how == "g":
            matches = [(n, d, f"{g}o" if g == game else g, s) for n, d, g, s in matches]
        elif how == "d":
            matches[at] = number, draw(_DAYS), game, scores
        elif how == "a":
            again = draw(st.just((day, game, scores)) | _MATCHES)
            matches.insert(at, (max(m[0] for m in matches) + 1, *again))
        elif how == "r" and len(matches) > 1:
            del matches[at]
        elif how == "o":
            matches = draw(st.permutations(matches))
        elif how == "b":
            matches = [(index, *rest) for index, (_, *rest) in enumerate(matches, 1)]
    return matches


def saved(matches, with_ids):
    seats = (f"{title} {seat}" for seat in "123" for title in ("Player", "Score"))
    rows = [["match", "date", "game", *seats]]
    rows += [[*rest, *(cell for pair in s.items() for cell in pair)] for *rest, s in matches]
    return as_csv(row[not with_ids :] for row in rows)


def whatever_the_case(table):
    return sorted((rank, name.casefold(), total) for rank, name, total in table)


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.data(), st.lists(_MATCHES, min_size=4, max_size=7), st.booleans())
def test_after_any_edits_and_under_any_name_a_synced_league_has_the_table_of_its_sheet(
    app, running, data, first, with_ids
):
    league, name = found(club := Club(app, running)), "week"
    matches = [(number, *match) for number, match in enumerate(first, 1)]
    for week in range(4):
        sheet = saved(matches, with_ids)
        name = data.draw(st.sampled_from([name, f"week{week}"]))
        if (answer := send(club, sheet, name=name)).status_code == 422:
            [doubt] = answer.json["errors"]
            answer = send(
                club, sheet, f"sync=true&replaces={doubt['params']['names'][0]}", name=name
            )
        tally(answer)

        own, its = brief(standings(club, league)), table_of(sheet)
        assert whatever_the_case(own) == whatever_the_case(its)
        assert tally(send(club, sheet, name=name)) == (0, 0, 0)
        matches = edited(data.draw, matches)
