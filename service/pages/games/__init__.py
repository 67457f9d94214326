"""Each game's pads and drawing. A further game is a package here and an entry in PAGES."""

from typing import Any

from events.games.other import OTHER
from events.match.game import Game
from events.messages import say
from service.pages.game_pages import GamePages, Option
from service.pages.games import jungle_speed, speedy_pickers
from service.web.language import translate

PAGES = (jungle_speed.PAGES, speedy_pickers.PAGES)


def _who_wins(play: Any) -> list[str]:
    if not isinstance(play, OTHER.start):
        return []
    lowest = play.options.lowest_wins  # type: ignore[attr-defined]
    return [translate(say("The lowest score wins") if lowest else say("The highest score wins"))]


_OTHER = GamePages(
    OTHER, options=[Option("lowest_wins", say("The lowest score wins"))], in_full=_who_wins
)
_BY_GAME = {pages.game: pages for pages in (*PAGES, _OTHER)}


def pages_of(game: Game) -> GamePages:
    return _BY_GAME[game]
