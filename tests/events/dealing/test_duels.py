"""Who was quicker, at a table of Jungle Speed."""

import pytest
from msgspec.structs import replace

from events.dealing.dealer import NotOpen
from events.refusals import Conflict
from tests.support.dealt import Table

ONE_SHAPE = {"deck": {"shapes": 1, "colours": 12, "inward": 0, "outward": 0, "colour": 0}}


def at_a_duel(players=2, **lags):
    """Ana and Ben show the same shape."""
    table = Table("jungle-speed", [None] * players, options=ONE_SHAPE)
    for name in ("Ana", "Ben"):
        table.make(table.moves(name)["flip"])
    for name, lag in lags.items():
        table.dealt.hear([table.player(name)], table.now, lag)
    return table


def grab(table, name, after, ms, seen=None):
    table.wait(after)
    table.make(table.moves(name)["grab"], seen, ms)


def test_the_quicker_reaction_wins_though_it_arrives_later():
    table = at_a_duel(Ben=250)

    grab(table, "Ana", 330, ms=330)
    grab(table, "Ben", 220, ms=300)

    assert (table.log[-1]["player"], table.log[-1]["times"]) == ("Ben", {"Ana": 330, "Ben": 300})


def test_a_device_is_credited_with_no_more_delay_than_was_measured():
    table = at_a_duel(Ben=40)

    grab(table, "Ana", 330, ms=330)
    grab(table, "Ben", 270, ms=10)

    assert table.log[-1]["times"] == {"Ana": 330, "Ben": 460}


def test_the_dealer_waits_only_a_bounded_time_and_a_late_grab_is_no_foul():
    table = at_a_duel()
    late = table.moves("Ben")["grab"]

    grab(table, "Ana", 300, ms=300)
    table.wait(599)
    assert table.log[-1]["type"] == "flip"
    table.wait(1)

    with pytest.raises(NotOpen, match="had the totem first"):
        table.make(late, seen=3, ms=900)
    assert table.log[-1]["times"] == {"Ana": 300}


def test_a_wrong_grab_is_a_foul_unless_someone_was_rightly_quicker():
    slower, quicker = at_a_duel(3), at_a_duel(3)

    for table, ms in ((slower, 350), (quicker, 250)):
        grab(table, "Cho", 300, ms)
        grab(table, "Ana", 0, 300)
        table.wait(700)

    assert [(t.log[-1]["player"], t.log[-1]["as"]) for t in (slower, quicker)] == [
        ("Ana", "duel"),
        ("Cho", "wrong"),
    ]


def test_a_grab_that_was_right_for_the_table_seen_is_never_a_foul():
    crossed = 0
    for seed in range(30):
        table = Table(
            "jungle-speed",
            [None] * 2,
            seed,
            {"deck": {"shapes": 2, "inward": 0, "outward": 0, "colour": 0}},
        )
        for name in ("Ana", "Ben", "Ana"):
            could = bool(table.state.memory.chances)
            table.make(table.moves(name)["flip"])
        if could and not table.state.memory.chances:
            crossed += 1
            with pytest.raises(NotOpen, match="no foul"):
                table.make(table.moves("Ben")["grab"], seen=3, ms=400)
    assert crossed


def test_a_flip_waits_for_a_grab_that_may_be_on_its_way():
    table = at_a_duel(Ben=200)

    table.wait(400)
    table.make(table.moves("Ana")["flip"])
    grab(table, "Ben", 150, ms=350)
    table.wait(600)

    assert [event["type"] for event in table.log[3:]] == ["claim"]


def test_the_winner_shares_the_cards_out_among_several_losers():
    table = at_a_duel(3)
    table.make(table.moves("Cho")["flip"])
    grab(table, "Ben", 300, ms=300)
    table.wait(700)
    seats = table.match.roster.seats
    assert table.moves("Ana") == {}

    table.make(replace(table.moves("Ben")["share"], shares={seats[0]: 1}))

    assert (table.log[-1]["shares"], table.report.findings) == ({"Ana": 1}, [])


def test_shares_that_do_not_add_up_are_refused_by_the_games_own_rule():
    table = at_a_duel(3)
    table.make(table.moves("Cho")["flip"])
    grab(table, "Ben", 300, ms=300)
    table.wait(700)

    with pytest.raises(Conflict, match="add up to 5"):
        table.make(replace(table.moves("Ben")["share"], shares={table.match.roster.seats[0]: 5}))


def test_a_reaction_under_100_ms_is_suspect():
    table = at_a_duel()

    grab(table, "Ana", 60, ms=60)
    table.wait(700)

    assert table.report.suspect == [4]


def test_a_grab_that_is_dated_in_the_future_does_not_hold_the_table():
    table = at_a_duel()

    grab(table, "Ana", 300, ms=3_600_000)
    table.wait(2_600)

    assert table.log[-1]["times"] == {"Ana": 2_300}
