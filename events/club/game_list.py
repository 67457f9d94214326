"""The club's list of its games, with the other names that each goes by."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from events.games import game_called, game_key
from events.games.other import OTHER
from events.match.play import Part
from events.messages import Json


class PlayedAs(StrEnum):
    ALONE = "alone"
    SIDES = "sides"
    TOGETHER = "together"

    @classmethod
    def with_sides(cls, count: int) -> "PlayedAs":
        return (cls.ALONE, cls.TOGETHER, cls.SIDES)[min(count, 2)]


class GameListed(Part, tag="game"):
    """Lists a game, in place of any that goes by one of its names. That is how two are merged."""

    name: str
    aliases: tuple[str, ...] = ()
    lowest_wins: bool = False

    @property
    def keys(self) -> set[str]:
        return set(map(game_key, (self.name, *self.aliases)))


GameList = Mapping[str, GameListed]
"""By the key of each name and alias."""


def displaced_by(games: GameList, game: GameListed) -> GameList:
    return {key: games[own] for own in game.keys & games.keys() for key in games[own].keys}


def listed_name(games: GameList, name: str) -> str:
    return listed.name if games and (listed := games.get(game_key(name))) else name


def options_for(games: GameList, name: str) -> Json:
    """Gives the options that a new match starts with. A game with rules says which score wins."""
    listed = games.get(game_key(name)) if game_called(name) is OTHER else None
    return {"lowest_wins": True} if listed and listed.lowest_wins else {}


def keys_of(games: GameList, names: Iterable[str]) -> set[str]:
    """Gives the key of every name by which these games go."""
    keys = set(map(game_key, names))
    return keys.union(*(games[key].keys for key in keys if key in games))
