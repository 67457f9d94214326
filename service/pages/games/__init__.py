"""Each game's pads and drawing. A further game is a package here and an entry in PAGES."""

from events.games.other import OTHER
from events.match.game import Game
from events.messages import say
from service.pages.game_pages import GamePages, Option
from service.pages.games import jungle_speed, speedy_pickers

PAGES = (jungle_speed.PAGES, speedy_pickers.PAGES)


_OTHER = GamePages(OTHER, options=[Option("lowest_wins", say("The lowest score wins"))])
_BY_GAME = {pages.game: pages for pages in (*PAGES, _OTHER)}


def pages_of(game: Game) -> GamePages:
    return _BY_GAME[game]
