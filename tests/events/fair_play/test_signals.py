"""Each kind of signal is found where it was planted, and not where there is an innocent cause."""

from functools import partial
from itertools import combinations
from math import comb
from random import Random

import pytest

from benchmarks.fair_play import FRIEND, SUSPECT, even, quick, seated, thrown
from events.fair_play import chances
from events.fair_play.check import check
from events.fair_play.field import Field
from events.formats.logs import read_log
from events.games.simulation import simulate
from events.history.matches import MatchHistory
from events.match.observations import Choice
from tests.support.championships import championship
from tests.support.logs import PLAYERS, as_file, claim, event, ruling, start


def histories(logs):
    read = [read_log(as_file(log)) for log in logs]
    return [MatchHistory.in_a_file(str(n), log, log.audit()) for n, log in enumerate(read)]


def checked(logs):
    return check(Field.of_logs(histories(logs), lambda sitter: sitter.label))


def found(logs):
    return [(str(one["kind"]), one["players"]) for one in checked(logs)["signals"]]


def result(order, listed=None):
    places = {name: place for place, name in enumerate(order, 1)}
    return [start("Go", listed or sorted(order)), event("result", places=places)]


@pytest.mark.parametrize(
    ("plant", "signal"),
    [
        (partial(quick, 170), ("reaction", [SUSPECT])),
        (partial(even, 8), ("reaction", [SUSPECT])),
        (partial(thrown, 450), ("pair", [SUSPECT, FRIEND])),
        (partial(seated, 60), ("seat", [])),
    ],
)
def test_a_planted_case_is_the_one_signal(plant, signal):
    assert found(championship(3, plant)) == [signal]


def test_a_clean_championship_has_no_signal_and_says_what_it_could_not_try():
    answer = checked(championship(3))

    assert answer["signals"] == []
    assert {str(one["kind"]) for one in answer["examined"] if not one["enough"]} == {
        "official",
        "unopposed",
    }


def test_one_lucky_grab_is_too_little_to_tell():
    answer = checked([[start(detail="summary"), claim("Ana", against=["Ben"], times={"Ana": 90})]])

    assert (answer["signals"], answer["examined"][0]["enough"]) == ([], False)


def duels(table, times, count):
    """Ana duels each of the others so many times."""
    log = [start(players=["Ana", *table], detail="summary")]
    for rival in table * count:
        own = {"Ana": times(rival), rival: times(None)}
        winner = min(own, key=own.get)
        log.append(claim(winner, against=list(own.keys() - {winner}), times=own))
    return log


def test_a_player_who_is_slow_against_a_whole_table_is_tired_and_no_signal():
    draw = Random(1)
    usual = [duels([f"A{n}", f"B{n}"], lambda _: draw.randint(300, 550), 6) for n in range(5)]
    tired = duels(["X", "Y"], lambda rival: draw.randint(300, 550) + 400 * bool(rival), 6)

    assert found([*usual, tired]) == []


def test_not_grabbing_counts_as_slow_only_where_losers_are_timed():
    draw = Random(2)
    usual = [duels([f"A{n}", f"B{n}"], lambda _: draw.randint(300, 550), 6) for n in range(5)]
    unanswered = [claim("X", against=["Ana"], times={"X": 350 + 37 * n}) for n in range(8)]
    timed = duels(["X", "Y"], lambda _: draw.randint(300, 550), 4)
    with_y = [one for one in timed if "X" not in one.get("times", ())]

    assert found([*usual, [*with_y, *unanswered]]) == [("pair", ["Ana", "X"])]
    assert found([*usual, [timed[0], *unanswered]]) == []


def league(seed, matches, throws=False):
    """Plays pairs by their strength. Gil is far the strongest, and Ana may give way to Ben."""
    draw, names = Random(seed), ["Ana", "Ben", "Cho", "Dee", "Eli", "Fay", "Gil"]
    strength = dict(zip(names, (1, 0.5, 0, 0, -0.5, -1, 3), strict=True))
    for _ in range(matches):
        listed = draw.sample(names, 2)
        order = sorted(listed, key=lambda name: -strength[name] - draw.gauss(0, 1))
        yield result(["Ben", "Ana"] if throws and {*order} == {"Ana", "Ben"} else order, listed)


def test_a_strong_player_is_no_signal_and_one_who_always_loses_to_an_equal_is():
    assert [found(league(seed, 500)) for seed in range(3)] == [[]] * 3
    assert found(league(0, 500, throws=True)) == [("pair", ["Ana", "Ben"])]


def test_fouling_only_beside_one_opponent_is_a_signal():
    def match(rival, fouls):
        won = [claim("Ana", against=[rival])] * (12 - fouls)
        return [start(players=["Ana", rival], detail="summary"), *won] + [
            event("foul", player="Ana")
        ] * fouls

    logs = [match("Ben", 5) for _ in range(4)] + [match(f"R{n}", n % 4 == 0) for n in range(12)]

    assert found(logs) == [("pair", ["Ana", "Ben"])]


def test_a_winning_seat_is_a_signal_unless_the_players_are_listed_by_place():
    draw, names = Random(4), [f"P{n}" for n in range(32)]
    tables = [draw.sample(names, 4) for _ in range(41)]
    lucky = [t[:1] + draw.sample(t[1:], 3) if n < 25 else t[::-1] for n, t in enumerate(tables)]

    assert found(map(result, lucky, tables)) == [("seat", [])]
    assert found(map(result, tables, tables)) == []


@pytest.mark.parametrize("game", ["jungle-speed", "speedy-pickers"])
def test_simulated_play_between_the_same_few_raises_nothing(game):
    draw = Random(5)
    names = [*PLAYERS, "Eli", "Fay"]

    assert found(simulate(game, seed, draw.sample(names, 4)) for seed in range(60)) == []


def test_finds_that_are_too_quick_are_a_signal():
    def hurried(log):
        count = 0
        for one in log:
            count = 0 if one["type"] == "search" else count
            if one["type"] == "claim" and one["player"] == "Ana":
                one = one | {"ms": 250 * (count := count + 1)}
            yield one

    logs = [list(hurried(simulate("speedy-pickers", seed, PLAYERS))) for seed in range(2)]

    assert found(logs) == [("reaction", ["Ana"])]


def market(other, ana_leaves_it):
    """Ana and her rival can each pay for the best card, and it is her turn."""
    best = {"id": "c1", "kind": "collector", "collector": "kim", "needs": ["sport"], "pays": 90}
    buy = partial(event, "trade", card="c1")
    turns = [event("pass", player="Ana"), buy(player=other, tiles=["sport-2"])]
    return [
        start("speedy-pickers", ["Ana", other]),
        event("round", tiles=["sport-1", "sport-2"], cards=[best]),
        event("search"),
        *(event("claim", player=p, tile=f"sport-{n}") for n, p in enumerate(("Ana", other), 1)),
        *(event("done", player=name) for name in ("Ana", other)),
        event("check"),
        *(turns if ana_leaves_it else [buy(player="Ana", tiles=["sport-1"])]),
    ]


def test_leaving_the_best_card_to_one_opponent_is_a_signal():
    usual = [market(f"R{n % 4}", n == 0) for n in range(24)]

    [left] = histories([market("Ben", True)])[0].observations

    assert left == Choice(9, 0, (1,), left=True, taker=1)
    assert found([*usual, *(market("Ben", True) for _ in range(8))]) == [("pair", ["Ana", "Ben"])]


def test_a_change_of_places_is_listed_unless_a_ruling_made_it():
    first, other = result(["Ana", "Ben"]), event("result", places={"Ben": 1})
    undone = [*first, event("undo", event=2)]
    logs = [
        [*undone, other],
        [*undone, first[1]],
        [*first, ruling(changes=[{"replace": 2, "with": other}])],
        [*first, ruling(changes=[{"void": 2}]), other],
        [*undone, ruling(), other],
    ]

    signals = checked(logs)["signals"]

    assert [(one["players"], one["evidence"]) for one in signals] == [
        (["Ben"], [{"match": "0", "events": [2, 3, 4]}]),
        (["Ben"], [{"match": "4", "events": [2, 3, 5]}]),
    ]


def test_the_chances_agree_with_counting_every_case():
    every = list(range(14))
    high = [9, 11, 12, 13]

    as_high = sum(sum(some) >= sum(high) for some in combinations(every, 4))

    assert chances.of_being_so_high(high, every) == pytest.approx(as_high / comb(14, 4))
    assert chances.of_so_many(9, 10, 0.5) == pytest.approx(11 / 1024)
    assert chances.of_such_a_share(4, 4, 5, 10) == pytest.approx(5 / 210)
    assert chances.of_being_so_high([5, 5], [5] * 30) > 0.5
