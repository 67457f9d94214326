"""The games that have rules here. A further game is a package and an entry in GAMES."""

from typing import Any

from events.dealing.dealer import Dealer
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.jungle_speed.dealer import JungleDealer
from events.games.other import OTHER as OTHER
from events.games.other import with_the_lowest_winning as with_the_lowest_winning
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.games.speedy_pickers.dealer import PickersDealer
from events.match.game import Game
from events.match.play import GameName
from events.match.values import letters_of, read_name
from events.refusals import Malformed

GAMES = (JUNGLE_SPEED, SPEEDY_PICKERS)
DEALERS: dict[Game, type[Dealer[Any]]] = {JUNGLE_SPEED: JungleDealer, SPEEDY_PICKERS: PickersDealer}
"""Those that can be played on screens."""


def game_key(name: str) -> str:
    """Gives the form in which two spellings of one game are equal."""
    key = letters_of(name)
    return _BY_NAME[key].name if key in _BY_NAME else key


def game_called(name: str) -> Game:
    return _BY_NAME.get(letters_of(name), OTHER)


def require_sides_allowed(game: str, field: str) -> None:
    if game_called(game) is not OTHER:
        raise Malformed("{game} is not played in sides. Clear them.", field, game=game)


def read_game_name(raw: object) -> GameName:
    name = read_name(raw)
    game = game_called(name)
    return GameName(name if game is OTHER else game.name)


_BY_NAME = {letters_of(name): game for game in GAMES for name in (game.name, game.korean)}
