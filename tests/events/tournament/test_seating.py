import json
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.games import GAMES
from events.tournament.day import Entry, Round
from events.tournament.decisions import Planned
from events.tournament.draws import draw
from events.tournament.fixed_tables import renumbered
from events.tournament.seating import Seating, in_order, schedule, seat, tables_for
from tests.support.marks import again
from tests.support.servers import run_tablelog


def repeats(rounds):
    met = Counter(pair for r in rounds for table in r for pair in combinations(sorted(table), 2))
    return sum(times - 1 for times in met.values())


@pytest.mark.parametrize(
    ("players", "size", "rounds"),
    [
        (16, 4, 5),
        (20, 4, 4),
        (24, 4, 5),
        (32, 4, 6),
        (64, 4, 8),
        (45, 5, 4),
        (23, 4, 5),
        (15, 3, 7),
    ],
)
@settings(max_examples=10)
@given(seed=st.integers())
def test_nobody_meets_an_opponent_twice(players, size, rounds, seed):
    assert repeats(schedule(players, size, rounds, seed)) == 0


@pytest.mark.parametrize("size", [n if n < 26 or n % 9 == 2 else again(n) for n in range(2, 129)])
@settings(max_examples=2)
@given(game=st.sampled_from(GAMES), seating=st.sampled_from(Seating), data=st.data())
def test_every_field_is_seated_at_even_tables_as_people_come_and_go(size, game, seating, data):
    table_size = data.draw(st.sampled_from(game.players))
    plan = Planned(league="", game=game.name, table_size=table_size, seating=seating, seed=size)
    field, rounds = [f"p{n}" for n in range(size)], []
    for number in range(1, 4):
        tables = draw(plan, list(map(Entry, field)), rounds)

        sizes = set(map(len, tables))
        assert sorted(player for table in tables for player in table) == sorted(field)
        assert max(sizes) - min(sizes) <= 1
        assert sizes <= set(game.players)
        assert max(sizes) <= max(table_size, 3)

        rounds.append(Round(number, None, plan, tables))
        drops = data.draw(st.sets(st.sampled_from(field), max_size=min(3, len(field) - 2)))
        field = [p for p in field if p not in drops]
        field += [f"late{number}-{n}" for n in range(data.draw(st.integers(0, 2)))]


def test_swiss_seats_by_standing_and_moves_players_only_to_avoid_a_repeat():
    earlier = [[[0, 1], [2, 20]]]

    tables = list(map(sorted, seat(range(16), earlier, 4, Seating.SWISS, seed=1, rounds=3)))

    assert repeats([*earlier, tables]) == 0
    assert tables[2:] == [[8, 9, 10, 11], [12, 13, 14, 15]]


def test_at_one_table_everyone_has_every_seat_in_turn():
    rounds = schedule(4, 4, 4, seed=1)

    assert sorted(table[0] for [table] in rounds) == [1, 2, 3, 4]


def test_the_method_has_not_changed_without_its_number():
    """Released tournaments are verified by drawing their rounds again."""
    assert schedule(10, 4, 2, seed=7) == [
        [[4, 5, 6, 7], [3, 10, 8], [9, 2, 1]],
        [[10, 6, 4, 1], [5, 8, 2], [7, 9, 3]],
    ]
    assert seat(range(9), [[[0, 1, 2], [3, 4, 5]]], 3, Seating.SWISS, 7, 3) == [
        [8, 2, 3],
        [5, 7, 1],
        [6, 0, 4],
    ]


def test_the_command_seats_by_its_seed():
    def run(*flags):
        return run_tablelog(
            "seat", "--players", 14, "--table-size", 4, "--rounds", 2, *flags
        ).stdout

    rounds = json.loads(run("--json", "--seed", 3))["rounds"]

    assert [sorted(map(len, tables)) for tables in rounds] == [[3, 3, 4, 4]] * 2
    assert rounds == schedule(14, 4, 2, 3) != json.loads(run("--json"))["rounds"]
    assert "Nobody meets an opponent twice" in run()


def test_a_fixed_table_moves_whole_tables_unless_two_who_stay_were_drawn_together():
    drawn = [["a", "b"], ["c", "d"], ["e", "f"]]

    assert renumbered(drawn, {"e": 1, "a": 2, "c": 9}) == [["e", "f"], ["a", "b"], ["c", "d"]]
    assert renumbered(drawn, {"a": 1, "b": 3}) == [["a", "f"], ["c", "d"], ["e", "b"]]


THREE_ROUNDS = [
    [[0, 5, 10, 15], [1, 6, 11, 16], [2, 7, 12], [3, 8, 13], [4, 9, 14]],
    [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10], [11, 12, 13], [14, 15, 16]],
    [[0, 4, 8, 11], [1, 5, 9, 12], [2, 6, 14], [3, 10, 16], [7, 13, 15]],
]


@pytest.mark.parametrize(
    ("method", "tables"),
    [
        (1, [[6, 0, 9, 13], [5, 16, 8, 2], [10, 1, 4], [11, 14, 7], [12, 15, 3]]),
        (2, [[9, 11, 7, 3], [5, 16, 8, 2], [10, 1, 4], [13, 14, 0], [15, 12, 6]]),
    ],
)
def test_each_method_of_swiss_still_draws_what_it_drew(method, tables):
    assert seat(range(17), THREE_ROUNDS, 5, Seating.SWISS, 1, 4, method) == tables


def every_seating(players, sizes):
    if not sizes:
        yield []
    for table in combinations(sorted(players), sizes[0]) if sizes else ():
        yield from ([table, *rest] for rest in every_seating(players - set(table), sizes[1:]))


@settings(max_examples=25)
@given(
    st.sampled_from([(8, 2), (9, 3), (10, 3), (10, 4), (11, 4)]), st.integers(1, 3), st.randoms()
)
def test_swiss_has_the_fewest_repeats_and_then_the_fewest_steps_of_any_seating(field, rounds, draw):
    players, count = field[0], tables_for(*field)
    earlier = [in_order(draw.sample(range(players), players), count) for _ in range(rounds)]
    met = Counter(pair for r in earlier for table in r for pair in combinations(sorted(table), 2))
    by_standing = in_order(range(players), count)
    home = {player: number for number, table in enumerate(by_standing) for player in table}

    def cost(tables):
        again = sum(met[pair] for table in tables for pair in combinations(sorted(table), 2))
        return again, sum(abs(n - home[p]) for n, table in enumerate(tables) for p in table)

    least = min(map(cost, every_seating(set(range(players)), list(map(len, by_standing)))))
    assert cost(seat(range(players), earlier, count, Seating.SWISS, 1, 4)) == least
