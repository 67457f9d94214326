"""Byes, sitting out, keeping players apart, and the stages after a cut."""

from collections import Counter
from itertools import combinations

import pytest

from tests.support.editing import edit, finishers
from tests.support.forms import Browser
from tests.support.leagues import player, standings
from tests.support.logs import event, ruling
from tests.support.tournaments import NAMES, Day, match_of, seats

NINE = [*NAMES, "Ivy"]
PAIRS = {"game": "Chess", "table_size": 2}


def bye_of(tables):
    [[name]] = (seats(table) for table in tables if table["bye"])
    return name


def knockout(club, names=NAMES, **plan):
    """After one round, the seeds are the winners by lot and then the losers."""
    day = Day(club, names, **PAIRS | {"rounds": 1, "cut": len(names), "knockout": True} | plan)
    day.play()
    return day, list(day.column("points"))


@pytest.mark.parametrize("seating", ["mixed", "swiss"])
def test_nobody_has_a_second_bye_before_everyone_has_had_one(club, seating):
    day, had = Day(club, NAMES[:5], rounds=6, cut=0, seating=seating, **PAIRS), []

    for _ in range(6):
        had.append(bye_of(day.play()))

    assert sorted(had[:5]) == NAMES[:5]
    day.do("seal")
    assert day.bundle().bundle.result["sealed"]


def test_mixed_rounds_with_a_bye_are_a_round_robin(club):
    day = Day(club, NAMES[:5], rounds=5, cut=0, **PAIRS)

    met = Counter(tuple(sorted(seats(t))) for _ in range(5) for t in day.play() if not t["bye"])

    assert met == Counter(combinations(NAMES[:5], 2))


def test_a_bye_earns_the_first_places_points_and_no_rating(club):
    day = Day(club, NAMES[:3], **PAIRS)
    club.organiser.patch(day.path, {"scoring": {"rating": "elo"}})

    tables = day.begin()

    [row] = standings(club, day.league)
    assert (row["player"], row["points"], row["rating"]) == (bye_of(tables), 5, None)
    assert tables[-1]["state"] == "confirmed"
    assert "has a bye" in day.ask("result", table=2, places=[1]).json["detail"]


def test_a_table_of_three_is_still_a_choice(club):
    tables = Day(club, NAMES[:5], byes=False, **PAIRS).begin()

    assert sorted(len(table["seats"]) for table in tables) == [2, 3]


def test_a_latecomer_plays_whoever_had_the_bye(club):
    day = Day(club, NAMES[:3], **PAIRS)
    alone = bye_of(day.begin())
    day.do("people", change="check_in", players=["Zed"])

    day.do("move", player="Zed", table=2)

    assert (seats(day.tables[1]), day.tables[1]["bye"]) == ([alone, "Zed"], False)
    assert set(day.column("points").values()) == {0}


def test_a_swap_hands_the_bye_on(club):
    day = Day(club, NAMES[:3], game="jungle-speed", table_size=2, dealt=True, detail="moves")
    pair, _ = tables = day.begin()

    day.do("swap", one=seats(pair)[0], other=bye_of(tables))

    assert bye_of(day.tables) == seats(pair)[0]
    assert (
        Browser(club.app, club.organiser).post(f"{day.path}/slips").text.count('class="slip"') == 1
    )


def test_a_player_sits_out_one_round(club):
    day = Day(club)
    day.do("seating")
    day.do("sitting-out", player="Ana")
    assert day.ask("start").status_code == 409

    seated = [[name for table in day.play() for name in seats(table)] for _ in range(2)]

    assert [("Ana" in names, len(names)) for names in seated] == [(False, 7), (True, 8)]
    day.bundle()


@pytest.mark.parametrize("seating", ["mixed", "swiss"])
def test_a_family_is_kept_apart(club, seating):
    day, family = Day(club, [f"P{n:02}" for n in range(16)], seating=seating), {"P00", "P01", "P02"}
    day.do("apart", players=sorted(family))

    together = [len(family & {*seats(table)}) for _ in range(4) for table in day.play()]
    day.do("apart", players=sorted(family), apart=False)

    assert (max(together), day.now["apart"]) == (1, [])
    day.bundle()


def test_a_bracket_is_seeded_and_ranks_by_the_stage_reached(club):
    day, seeds = knockout(club, third_place=True)

    quarters = day.begin("cut")
    day.finish()
    semis = day.play()
    final, third = day.play()
    sealed = day.do("seal")

    seeded = [[seeds.index(name) + 1 for name in seats(table)] for table in quarters]
    assert seeded == [[1, 8], [4, 5], [2, 7], [3, 6]]
    assert [name for table in semis for name in seats(table)] == [min(seats(t)) for t in quarters]
    assert (seats(third) and third["for_third"], final["for_third"]) == (True, False)
    ranked = [row["player"] for row in sealed["final"]]
    assert ranked[:4] == [*sorted(seats(final)), *sorted(seats(third))]
    assert [one["stages_left"] for one in sealed["rounds"]] == [0, 3, 2, 1]
    assert set(day.column("played").values()) == {1}
    assert [
        day.bundle().bundle.names[row["player"]] for row in day.bundle().bundle.result["final"]
    ] == ranked


def test_the_best_seeds_have_the_byes_of_an_uneven_bracket(club):
    day, seeds = knockout(club, cut=6)

    tables = day.begin("cut")

    assert [seats(table) for table in tables if table["bye"]] == [[seeds[0]], [seeds[1]]]


def test_the_best_of_each_heat_go_on(club):
    names = [f"P{number:02}" for number in range(12)]
    day, _ = knockout(club, names, table_size=4)

    heats = day.begin("cut")
    day.finish()
    semis = day.play()
    [final] = day.play()

    assert {n for t in semis for n in seats(t)} == {n for t in heats for n in sorted(seats(t))[:2]}
    assert (len(seats(final)), day.ask("seating").status_code) == (4, 409)
    day.do("seal")
    day.bundle()


def test_a_tie_must_be_settled_before_anyone_goes_on(club):
    day, _ = knockout(club, NAMES[:4])
    tables = day.begin("cut")
    for table, places in enumerate(([1, 1], [1, 2]), 1):
        day.do("result", table=table, places=places)

    refused = day.ask("seating", override="In a hurry")
    day.do("result", table=1, places=[2, 1], correction=True, signed=True, reason="A play-off")

    assert "Table 1 does not say who goes on" in refused.json["detail"]
    assert seats(day.begin()[0]) == [seats(tables[0])[1], seats(tables[1])[0]]


def test_a_winner_who_leaves_is_passed_over(club):
    day, _ = knockout(club, NAMES[:4])
    tables = day.begin("cut")
    day.finish()

    day.do("people", change="withdrawal", players=[min(seats(tables[0]))])

    assert seats(day.begin()[0])[0] == max(seats(tables[0]))


@pytest.mark.parametrize("begun", [False, True])
def test_a_late_ruling_shows_who_would_have_gone_on(club, begun):
    day, _ = knockout(club, NAMES[:4])
    tables = day.begin("cut")
    day.finish()
    day.begin() if begun else day.do("seating")
    won, lost = sorted(seats(tables[0]))
    reversed_, path = ruling(remedies=[{"places": {lost: 1}}]), match_of(tables, won)

    [preview] = club.referee.post(f"{path}/preview", reversed_).json["leagues"]
    club.referee.post(f"{path}/events", reversed_)

    assert preview["knockout"] == day.now["late"]["knockout"] == {"in": [lost], "out": [won]}
    assert day.now["rounds"][-1]["misses_the_cut"] is not begun
    assert day.ask("start").status_code == 409
    assert f"go on in the knockout: {lost}" in Browser(club.app, club.viewer).get(day.path).text


def test_every_page_of_a_knockout_shows_it_and_survives_an_erasure(club):
    # The record file has base64, in which a name of three letters can appear by chance.
    names = ["Anastasia" if name == "Ana" else name for name in NINE]
    day = Day(club, names, rounds=2, cut=4, knockout=True, **PAIRS)
    day.do("apart", players=["Anastasia", "Ben"])
    day.do("sitting-out", player="Anastasia")
    day.play(2)
    day.begin("cut")
    club.organiser.delete(f"/players/{player(club, 'Anastasia')}")
    browser = Browser(club.app, club.organiser)

    for page in (
        day.path,
        f"{day.path}/projector",
        f"{day.path}/report",
        f"{day.league}/record.html",
    ):
        text = browser.get(page).text
        assert ('class="bracket pairs"' in text, "Semi-finals" in text, "Anastasia" in text) == (
            1,
            1,
            0,
        )
    told = club.viewer.get(f"{day.league}/timeline").text
    assert all(words in told for words in ("A bye for", "Kept apart", "sits out the next round"))
    day.bundle()


def test_a_table_that_sends_nobody_on_gives_its_neighbour_a_bye(club):
    day, _ = knockout(club)
    gone, *others = day.begin("cut")
    day.finish()
    day.do("people", change="withdrawal", players=seats(gone))
    assert "no winner yet" in day.ask("seal").json["detail"]

    semis = day.play()

    one, two, three = (min(seats(table)) for table in others)
    assert list(map(seats, semis)) == [[one], [two, three]]
    assert seats(day.play()[0]) == [one, min(two, three)]
    day.do("seal")
    day.bundle()


@pytest.mark.parametrize("begun", [False, True])
def test_no_swap_takes_a_beaten_player_into_the_final(club, begun):
    day, _ = knockout(club, NAMES[:4], third_place=True)
    day.begin("cut")
    day.finish()
    final, third = day.begin() if begun else day.do("seating")["rounds"][-1]["tables"]

    assert day.ask("swap", one=seats(final)[0], other=seats(third)[0]).status_code == 409


def test_a_tournaments_table_takes_no_sides_and_a_bye_no_places(club):
    pair, bye = Day(club, NAMES[:3], **PAIRS).begin()
    at_the_pair, at_the_bye = (f"/matches/{table['match']}" for table in (pair, bye))
    together = [{"player": name, "side": 1, "place": 1} for name in seats(pair)]

    answers = [
        club.referee.post(f"{at_the_pair}/events", event("result", lost=True)),
        edit(club, at_the_pair, results=together),
        edit(club, at_the_bye, results=finishers("Bye", *seats(bye))),
        club.referee.post(f"{at_the_bye}/events", ruling(remedies=[{"places": {"Bye": 1}}])),
    ]

    assert [answer.status_code for answer in answers] == [409] * 4


def test_the_pages_name_a_bye_and_mark_who_has_left_the_bracket(club):
    day = Day(club, NAMES[:5], rounds=1, knockout=True, **PAIRS)
    alone = player(club, bye_of(day.play()))
    day.do("people", change="withdrawal", players=seats(day.begin("cut")[0])[:1])
    browser = Browser(club.app, club.viewer)

    assert "Withdrawal" in browser.get(f"{day.path}/projector").text
    assert "Bye or walkover" in browser.get(f"{day.league}/players/{alone}").text
