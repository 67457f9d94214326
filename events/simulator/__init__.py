"""Plays legal matches from a seed. Every match is simulated, and every card is invented.

It moves real cards between real piles, and imports none of the rules: that is what makes
"legal play gets no finding" a test of them.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from events.simulator.jungle_speed import play_jungle_speed
from events.simulator.speedy_pickers import play_speedy_pickers

Event = dict[str, Any]

NOTE = "Simulated match with invented cards"
NAMES = ("Ana", "Ben", "Cho", "Dee", "Eli", "Jun", "민준", "서연", "지우", "하준")

SIMULATORS: dict[str, Callable[[Random, Sequence[str]], Iterator[Event]]] = {
    "jungle-speed": play_jungle_speed,
    "speedy-pickers": play_speedy_pickers,
}


def simulate(game: str, seed: int, players: Sequence[str] | None = None) -> list[Event]:
    """A whole match, as the lines of its log."""
    random = Random(f"{game} {seed}")
    players = players or random.sample(NAMES, random.choice((2, 3, 4, 4, 5, 5, 6, 6)))
    start, *moves = SIMULATORS[game](random, players)
    return [
        {"type": "start", "game": game, "players": list(players), **start, "note": NOTE},
        *moves,
    ]
