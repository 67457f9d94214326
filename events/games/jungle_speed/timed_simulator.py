"""A simulated table of Jungle Speed at which the quickest grab wins, as at a dealt table."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from events.games.jungle_speed.simulator import TIME_IS_CALLED, SimulatedTable
from events.messages import Json

React = Callable[[str, Sequence[str]], int]
"""Gives the milliseconds that a player takes against these rivals. A race has none."""

_WAITS_MS, _FALLS_FOR_IT = 600, 0.08


def play_timed(
    random: Random, players: Sequence[str], react: React, hasty: str | None = None
) -> Iterator[Json]:
    """Yields the moves that follow a plain start. A `hasty` player falls for lookalikes."""
    table = SimulatedTable(random, players, None, False)
    for _ in range(TIME_IS_CALLED):
        yield table.turn()
        if not table.over() and (
            grab := _grab(table, random, react) or _slip(table, random, hasty)
        ):
            yield grab
        if table.over():
            return
    yield {"type": "stop"}


def _grab(table: SimulatedTable, random: Random, react: React) -> Json | None:
    duellists = [seat for seat in table.seats if table.rivals(seat)]
    if not (table.race or duellists):
        return table.foul("claim") if random.random() < 0.01 else None
    first = duellists[0] if duellists else ""
    grabbing = table.playing() if table.race else [first, *table.rivals(first)]
    times = {seat: react(seat, [] if table.race else table.rivals(seat)) for seat in grabbing}
    winner = min(times, key=times.__getitem__)
    seen = {seat: ms for seat, ms in times.items() if ms <= times[winner] + _WAITS_MS}
    if table.race:
        return table.win_race(winner) | {"times": seen}
    losers = table.rivals(winner)
    table.win_duel(winner)
    return {"type": "claim", "player": winner, "as": "duel", "against": losers, "times": seen}


def _slip(table: SimulatedTable, random: Random, hasty: str | None) -> Json | None:
    if hasty is None:
        return None
    figures = {seat: up[-1].split("-")[-2:-1] for seat, up in table.up.items() if up}
    own = figures.pop(hasty, None)
    if own and own in figures.values() and random.random() < _FALLS_FOR_IT:
        table.take_all(hasty)
        return {"type": "claim", "player": hasty}
    return None
