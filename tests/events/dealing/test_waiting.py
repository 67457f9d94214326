"""A table never stalls: absent players, a server that was away, and people who do anything."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from events.dealing.dealer import AUTOMATIC, NotOpen
from events.dealing.state import DealerState, Stage
from events.games.speedy_pickers.dealt_search import MOST_MARKERS_MOVED
from tests.support.dealt import NAMES, Table, every_option


def test_an_absent_player_is_waited_for_once_and_the_log_shows_the_dealers_flips():
    table = Table("jungle-speed", [None, None], options={"deck": {"outward": 0}})

    table.wait(19_999, there=["Ben"])
    assert len(table.log) == 1
    table.wait(1, there=["Ben"])
    table.make(table.moves("Ben")["flip"])
    table.wait(3_000, there=["Ben"])

    notes = [(event["player"], event.get("note")) for event in table.log[1:]]
    assert notes == [("Ana", AUTOMATIC.template), ("Ben", None), ("Ana", AUTOMATIC.template)]


def test_the_clock_stops_while_nobody_is_there_and_a_deserted_match_is_annulled():
    table = Table("speedy-pickers", [None, "slow"])

    table.wait(5 * 60_000, there=[])
    assert (table.dealt.view()["paused"], table.state.time) == (True, 24_500)
    table.make(table.moves("Ana")["ready"])
    table.wait(4_000)
    assert table.state.time > 24_500
    table.wait(12 * 60_000, there=[])

    assert [event["type"] for event in table.log[-3:]] == ["stop", "ruling", "reveal"]
    assert table.report.status == "annulled"


def searching():
    table = Table("speedy-pickers", [None, None])
    for name in ("Ana", "Ben"):
        table.make(table.moves(name)["ready"])
    table.wait(1_500)
    return table


def test_time_in_which_no_server_ran_is_not_taken_from_the_search():
    table = searching()
    table.wait(26_000)

    table.now += 3_600_000
    table.dealt.run(table.now)

    assert (table.dealt.view()["ends"] - table.state.time, table.over) == (64_000, False)


def test_a_gathering_begins_when_all_are_ready_or_later_without_the_missing():
    table = Table("jungle-speed", [None] * 3, stage=Stage.GATHERING)
    for name in ("Ben", "Cho"):
        table.make(table.moves(name)["ready"])
    assert table.moves("Ben") == {}

    table.wait(120_000)
    table.make(table.moves("Ben")["begin"])
    table.wait(6_000, there=["Ben", "Cho"])

    assert (table.log[1]["player"], table.log[1]["note"]) == ("Ana", AUTOMATIC.template)


def test_the_quicker_find_takes_the_tile_though_it_arrives_later():
    table = searching()
    table.dealt.hear([table.player("Ben")], table.now, 300)
    anas, bens = (table.moves(name)["claim"] for name in ("Ana", "Ben"))

    table.wait(5_000)
    table.make(anas, ms=5_000)
    table.wait(200)
    table.make(bens, ms=4_900)
    table.wait(500)

    assert [(event["player"], event["ms"]) for event in table.log[3:]] == [("Ben", 4_900)]


def test_what_lies_under_a_cloth_is_not_sent_to_the_device():
    for seed in range(200):
        table = Table("speedy-pickers", [None, "quick", "quick"], seed)
        while not table.over:
            table.wait(3_000)
            if ready := table.moves("Ana").get("ready"):
                table.make(ready)
            if (picture := table.dealt.own_view(table.player("Ana")).get("picture")) and picture[
                "cloth"
            ]:
                assert 120 <= len(picture["items"]) <= 132
                return
    pytest.fail("No bot laid a cloth")


@pytest.mark.parametrize("first", [0, 1])
def test_any_listed_move_is_taken_also_by_a_dealer_that_has_only_what_was_stored(first):
    for seed in range(first, 44, 2):
        random, (game, players, options) = Random(seed), every_option(seed)
        options |= {"deck": {"shapes": 3}} if game == "jungle-speed" else {}
        people = NAMES[: min(players, 3)]
        table = Table(
            game, [None if name in people else "steady" for name in NAMES[:players]], seed, options
        )
        for _ in range(3_000):
            if table.over:
                break
            if moves := table.dealt.open_to(table.player(random.choice(people))):
                move = random.choice(moves)
                if (
                    move.__struct_config__.tag != "grab"
                    or table.state.memory.chances
                    or random.random() < 0.03
                ):
                    try:
                        table.make(move, ms=random.choice((None, 400)))
                    except NotOpen:
                        assert table.state.memory.grabs, (seed, move)
            table.wait(random.choice((0, 200, 900, 4_000)))
            if random.random() < 0.02:
                table.state = msgspec.json.decode(
                    msgspec.json.encode(table.state), type=DealerState
                )
                table.take_up(table.match)

        assert (table.over, table.report.findings, table.report.unchecked) == (True, [], []), seed


def test_nobody_fills_the_log_by_moving_a_marker():
    table = Table("speedy-pickers", [None, None], options={"mode": "employee"})
    while "claim" not in table.moves("Ana") and not table.over:
        table.wait(500, there=("Ana", "Ben"))
    mark = table.moves("Ana")["claim"]
    mark = replace(mark, spot=mark.tile)

    for _ in range(1 + MOST_MARKERS_MOVED):
        table.make(mark)

    with pytest.raises(NotOpen, match="too often"):
        table.make(mark)
