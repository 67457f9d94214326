"""Who is at a dealt table, and what becomes of those who are not."""

import pytest

from events.dealing.dealer import NotOpen
from events.dealing.state import Stage
from events.dealing.table import DESERTED_AFTER, WAITS_FOR_LATECOMERS, CallTime, Pause
from events.match.basis import explained
from events.match.play import Stop
from events.match.report import Status
from tests.support.dealt import Table
from tests.support.tables import PLAIN

GAMES = [("jungle-speed", PLAIN), ("speedy-pickers", {})]


def play_for(table, names, ms, there=("Ana", "Ben", "Cho")):
    """They flip, pass and take tokens at once, and never grab."""
    end = table.now + ms
    while table.now < end and not table.over:
        for name in names:
            moves = table.moves(name)
            for kind in ("ready", "flip", "done", "pass", "skip"):
                if kind in moves:
                    table.make(moves[kind])
                    break
        table.wait(1_500, there)


def stop(table):
    table.match.accept(Stop(at=table.state.time))
    table.dealt.run(table.now)


def places(table):
    return {line.player.label: line.place for line in table.report.scoreboard}


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_phones_that_are_on_and_untouched_play_no_game(game, options):
    table = Table(game, [None, None], options=options)

    table.wait(4 * 60_000)
    assert table.dealt.paused
    assert len(table.log) < 10
    table.wait(DESERTED_AFTER)

    assert table.report.status is Status.ANNULLED
    assert table.log[-1]["type"] == "reveal"


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_whoever_comes_back_starts_the_clock_again(game, options):
    table = Table(game, [None, None], options=options)
    table.wait(4 * 60_000)
    before = len(table.log)

    play_for(table, ["Ana"], 15_000)

    assert len(table.log) > before
    assert [one["away"] for one in table.dealt.view()["players"]] == [False, True]


def test_one_who_leaves_a_shared_screen_costs_little_and_comes_last():
    table = Table("jungle-speed", [None] * 3, options=PLAIN)

    play_for(table, ["Ana", "Ben"], 55_000)
    stop(table)

    assert sum(event.get("player") == "Cho" for event in table.log) > 7
    assert [player.label for player in table.report.forfeited] == ["Cho"]
    assert (places(table)["Cho"], table.dealt.no_shows) == (3, {})


def test_the_time_that_is_left_for_a_move_is_shown_and_shrinks_after_a_miss():
    table = Table("jungle-speed", [None, None], options=PLAIN)
    assert table.dealt.view()["deadlines"] == {"Ana": 20_000}

    table.wait(20_000)
    table.make(table.moves("Ben")["flip"])

    assert table.dealt.view()["deadlines"] == {"Ana": 25_000}


def test_one_who_never_came_cannot_win():
    table = Table("jungle-speed", [None] * 3, options=PLAIN, stage=Stage.GATHERING)
    for name in ("Ana", "Ben"):
        table.make(table.moves(name)["ready"])
    table.wait(WAITS_FOR_LATECOMERS + 10_000, there=("Ana", "Ben"))
    table.make(table.moves("Ana")["begin"])
    play_for(table, ["Ana", "Ben"], 10_000, there=("Ana", "Ben"))

    stop(table)

    assert places(table)["Cho"] == 3
    assert [player.label for player in table.dealt.no_shows] == ["Cho"]


def test_the_players_end_a_match_only_together_and_at_one_time():
    table = Table("jungle-speed", [None, None], options=PLAIN)
    ana, ben = (CallTime(player=table.player(name)) for name in ("Ana", "Ben"))
    table.make(ana)
    play_for(table, ["Ana", "Ben"], 31_000)
    table.make(ben)
    assert not table.over

    table.make(ana)

    assert table.over
    assert "agreed to end" in " ".join(map(str, explained(table.report)))
    assert not table.dealt.was_cut_short


def test_only_a_game_against_bots_can_be_paused():
    alone, two = Table("jungle-speed", [None, "quick"]), Table("jungle-speed", [None, None])
    alone.make(Pause(player=alone.player("Ana")))

    alone.wait(60_000)

    assert (len(alone.log), alone.state.time) == (1, 0)
    alone.make(alone.moves("Ana")["ready"])
    assert not alone.dealt.paused
    with pytest.raises(NotOpen, match="against bots"):
        two.make(Pause(player=two.player("Ana")))


def test_the_search_begins_when_everyone_has_seen_the_cards():
    table = Table("speedy-pickers", [None, None, "slow"])
    table.make(table.moves("Ana")["ready"])
    assert table.dealt.view()["deadlines"] == {"Ben": 45_000}
    table.wait(20_000)
    assert (table.dealt.view()["phase"], table.dealt.view()["looking"]) == ("prepare", ["Ben"])

    table.make(table.moves("Ben")["ready"])
    table.wait(2_000)

    assert table.dealt.view()["phase"] == "search"


def begun_by_ana(others, came):
    table = Table("jungle-speed", [None] * (others + 1), options=PLAIN, stage=Stage.GATHERING)
    table.make(table.moves("Ana")["ready"])
    table.wait(WAITS_FOR_LATECOMERS + 10_000, there=came)
    table.make(table.moves("Ana")["begin"])
    return table


def test_nobody_ends_the_match_alone_while_the_others_read_the_rules():
    table = begun_by_ana(2, came=("Ana", "Ben", "Cho"))

    table.make(CallTime(player=table.player("Ana")))

    assert not table.over


def test_the_only_one_who_came_need_not_stay_for_her_walkover():
    table = begun_by_ana(1, came=("Ana",))

    table.wait(2 * DESERTED_AFTER, there=("Ana",))

    assert (places(table), len(table.dealt.no_shows)) == ({"Ana": 1, "Ben": 2}, 1)


def test_a_no_show_is_one_also_where_the_others_then_leave():
    table = begun_by_ana(2, came=("Ana", "Ben"))

    table.wait(2 * DESERTED_AFTER, there=())

    assert table.report.status is Status.ANNULLED
    assert [player.label for player in table.dealt.no_shows] == ["Cho"]
