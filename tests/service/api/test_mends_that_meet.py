"""One mend after another: each must hold whatever was done before it, and whatever follows."""

import pytest

from events.ledger.verify import read_bundle, verify
from tests.support.editing import REPORTED, board, edit, finishers
from tests.support.forms import Browser
from tests.support.leagues import found, played, player, points
from tests.support.logs import DUEL, dispute, event, ruling, start
from tests.support.results import CLEAN
from tests.support.tournaments import NAMES, Day, seats


def a_table(club, size=4, **plan):
    day = Day(club, NAMES[:size], table_size=size, **plan)
    [table] = day.begin()
    return day, seats(table), f"/matches/{table['match']}"


def newest(club):
    return f"/matches/{club.viewer.get('/matches').json['matches'][0]['id']}"


@pytest.mark.parametrize("detail", ["summary", "moves"])
def test_a_slip_that_agrees_with_a_walkover_outlasts_it(club, detail):
    day, (winner, loser), _ = a_table(club, 2, detail=detail)
    day.do("people", change="withdrawal", players=[loser])
    day.do("result", table=1, places=[1, 2])
    before = day.column("points")

    day.do("reversal", player=loser, change="withdrawal")

    assert day.column("points") == before
    assert before[winner] > before[loser] > 0


@pytest.mark.parametrize("steps", ["slip no_show", "withdrawal no_show slip"])
def test_a_no_show_scores_nothing_whenever_it_is_recorded(club, steps):
    day, names, _ = a_table(club)
    for step in steps.split():
        if step == "slip":
            day.do("result", table=1, places=[1, 2, 3, None])
        else:
            day.do("people", change=step, players=names[3:])

    assert day.column("points")[names[3]] == 0
    day.do("reversal", player=names[3], change="no_show")
    expected = (1, "confirmed") if "withdrawal" in steps else (0, "playing")
    assert (day.column("points")[names[3]], day.tables[0]["state"]) == expected


def test_only_the_desk_reverses_a_no_show(club):
    day, names, path = a_table(club)
    day.do("people", change="no_show", players=names[:1])

    assert "under People" in club.referee.post(f"{path}/events", ruling(overturns=2)).json["detail"]


def test_a_merged_leaver_can_be_placed_first(club):
    day, names, path = a_table(club)
    day.do("people", change="withdrawal", players=names[:1])
    twin = club.organiser.post("/players", {"name": "Twin"}).json["id"]
    club.organiser.call("PUT", f"/players/{player(club, names[0])}/merge", {"into": twin})

    assert edit(club, path, results=finishers(*names)).status_code == 200
    assert board(club, path)[0][:2] == (names[0], 1)


def test_an_archived_tournament_takes_no_result(club):
    day, names, path = a_table(club)
    club.organiser.call("PUT", f"{day.league}/archive")

    answers = (
        day.ask("result", table=1, places=[1, 2, 3, 4]),
        edit(club, path, results=finishers(*names)),
        club.scorer.post(f"{path}/events", event("stop")),
    )

    assert ["archived" in answer.json["detail"] for answer in answers] == [True] * 3


def test_a_call_for_the_referee_follows_mended_seats(club):
    day = Day(club, NAMES)
    one, other = day.begin()
    club.scorer.call("PUT", f"/matches/{one['match']}/call")

    day.do("swap", one=seats(one)[0], other=seats(other)[0])

    assert [table["calling"] for table in day.tables] == [True, False]


def test_erasure_reaches_what_was_written_before_a_seat_changed_hands(club):
    league = found(club, published=True)
    path = club.scorer.record([*played("Zeb Ana Ben"), dispute(2, by="Ben", reason="My dentist")])
    cho = club.organiser.post("/players", {"name": "Cho"}).json["id"]
    club.organiser.call("PUT", f"{path}/players/0", {"id": cho})
    edit(club, path, results=finishers("Zeb", "Ana", "Eli"))
    club.scorer.post(f"{path}/events", dispute(2, by="Eli", reason="My bus"))

    for name in ("Zeb", "Ben"):
        club.organiser.delete(f"/players/{player(club, name)}")

    bundle = club.visitor.get(f"{league}/bundle").text
    assert [text in bundle for text in ('"Eli"', "My bus")] == [True, True]
    assert [text in bundle for text in ('"Zeb"', "dentist")] == [False, False]


def test_a_new_match_belongs_to_the_import_of_the_old(club):
    own = found(club)
    imported = club.organiser.post(f"/imports?league={own.split('/')[-1]}", data=CLEAN).json["id"]
    points(club, own)
    first = edit(club, newest(club), results=finishers("Yan", "Ana")).json["id"]
    second = edit(club, f"/matches/{first}", results=finishers("Zoe", "Ana")).json["id"]
    later = found(club, name="Later", published=True)

    assert ("Zoe" in points(club, own), points(club, later)) == (True, {})
    assert club.visitor.get(f"/matches/{second}").status_code != 200
    verify(read_bundle(club.viewer.get(f"{own}/bundle").data))

    club.organiser.delete(f"/imports/{imported}")

    assert (points(club, own), club.viewer.get("/matches").json["matches"]) == ({}, [])
    assert "withdrawn" in edit(club, f"/matches/{second}", played="2020-01-01").json["detail"]


def test_a_match_that_was_left_out_stays_out_of_an_archived_league(club):
    league, path = found(club), club.scorer.record(played("Ana Ben"))
    club.organiser.delete(league + path)
    club.organiser.call("PUT", f"{league}/archive")

    edit(club, path, results=finishers("Ana", "Eli"))
    club.organiser.delete(f"{league}/archive")

    assert points(club, league) == {}


@pytest.mark.parametrize("log", [REPORTED[:1], DUEL], ids=["summary", "moves"])
def test_a_scorer_cannot_undo_an_edit(club, log):
    path = club.scorer.record(log)
    edit(club, path, results=finishers("Dee", "Cho", "Ben", "Ana"))
    scorer, events = (
        Browser(club.app, club.scorer),
        club.viewer.get(f"{path}/replay").json["events"],
    )

    undo = scorer.post(f"{path}/entries", {"id": "k", "expect": events, "type": "undo"})

    assert "A referee has ruled" in undo.json["detail"]
    assert 'data-undoable="[]"' in scorer.get(f"{path}/score").text


@pytest.mark.parametrize(
    ("log", "places", "why"),
    [
        (REPORTED[:1], [1, 2, 3, 4], "has not ended"),
        (REPORTED, [1, 2, 4, 4], "leave one out"),
        ([*REPORTED, ruling(remedies=[{"forfeit": "Ana"}])], [1, 2, 3, 4], "Ana has forfeited"),
    ],
)
def test_a_ruling_on_places_that_would_not_show_is_refused(club, log, places, why):
    path = club.referee.record(log)
    form = {f"places.{seat}": place for seat, place in enumerate(places)}
    form |= {"reason": "Seen", "event": 1, "expect": len(log)}

    assert why in Browser(club.app, club.referee).post(f"{path}/rule", form).json["detail"]


def test_an_edit_that_a_later_one_covers_cannot_be_overturned_in_vain(club):
    path = club.scorer.record(played("Ana Ben Cho"))
    for order in ("Ben Ana Cho", "Cho Ben Ana"):
        edit(club, path, results=finishers(*order.split()))

    form = {"reason": "Wrong", "expect": 4}
    answer = Browser(club.app, club.referee).post(f"{path}/rulings/3/overturn", form)

    assert "Ruling 4 has corrected" in answer.json["detail"]


def test_a_mend_that_would_change_nothing_is_refused(club):
    standing = club.scorer.record(REPORTED)
    removed = club.referee.record([*REPORTED, ruling(remedies=[{"annul": True}])])
    renamed = [{"player": name} for name in ("Ana", "Ben", "Cho", "Eli")]

    assert club.referee.post(f"{standing}/reinstatement", {"reason": "Oops"}).status_code == 409
    assert "Bring it back" in edit(club, removed, results=renamed).json["detail"]


def test_a_namesake_keeps_their_number(club):
    league = found(club)
    ids = [club.organiser.post("/players", {"name": n}).json["id"] for n in ("K", "Kim", "Kim")]
    club.scorer.record(
        [
            start(detail="summary", players=[{"name": id, "id": id} for id in ids]),
            event("result", places={ids[0]: 1}),
        ]
    )

    def shown():
        points(club, league)
        return {one["id"]: one["name"] for one in club.viewer.get(newest(club)).json["players"]}

    before = shown()
    club.organiser.patch(f"/players/{ids[0]}", {"name": "Kim"})

    assert [shown()[id][:8] for id in ids[1:]] == [before[id][:8] for id in ids[1:]]
    assert len(set(shown().values())) == 3


def test_the_lowest_winning_asks_about_places_that_it_contradicts(club):
    scores = event("result", scores={"Ana": 10, "Ben": 20})
    path = club.scorer.record([start("Azul", ["Ana", "Ben"], detail="summary"), scores])
    form = {"reason": "Golf", "other": "Azul", "lowest_wins": "yes", "played": "2999-01-01"}
    form |= {"player.0": "Ana", "place.0": 2, "score.0": 10}
    form |= {"player.1": "Ben", "place.1": 1, "score.1": 20}

    asked = Browser(club.app, club.referee).post(f"{path}/edit", form).json["detail"]

    assert "has the worse score" in asked
    assert "in the future" in asked


def test_a_slip_alone_shows_no_cards_left(club):
    day, _, path = a_table(club, detail="moves")
    day.do("result", table=1, places=[4, 3, 2, 1])
    referee = Browser(club.app, club.referee)

    assert "<strong>20</strong>" not in referee.get(path).text
    assert 'value="20"' not in referee.get(f"{path}/edit").text
    assert "(20)" not in referee.get(f"{day.path}/report").text
