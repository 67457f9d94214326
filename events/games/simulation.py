"""Plays legal matches from a seed. Every match is simulated, and every card is invented.

Each game's simulator moves cards between piles, and imports none of the rules. That is what makes
"legal play gets no finding" a test of them.
"""

from collections.abc import Sequence
from random import Random

from events.games import GAMES
from events.messages import Json

NOTE = "Simulated match with invented cards"
NAMES = ("Ana", "Ben", "Cho", "Dee", "Eli", "Jun", "민준", "서연", "지우", "하준")

SIMULATORS = {game.name: game.simulator for game in GAMES if game.simulator}


def simulate(game: str, seed: int, players: Sequence[str] | None = None) -> list[Json]:
    """Simulates a whole match, as the lines of its log."""
    random = Random(f"{game} {seed}")
    players = players or random.sample(NAMES, random.choice((2, 3, 4, 4, 5, 5, 6, 6)))
    start, *moves = SIMULATORS[game](random, players)
    return [
        {"type": "start", "game": game, "players": list(players), **start, "note": NOTE},
        *moves,
    ]
