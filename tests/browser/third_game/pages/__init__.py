"""Pebbles on the pages."""

from events.games.pebbles import PEBBLES, Take

from events.messages import say
from service.pages.fields import PLAYER
from service.pages.forms import words
from service.pages.game_pages import GamePages, Option

PAGES = GamePages(
    PEBBLES,
    __name__,
    options=[Option("heap", say("Pebbles in the heap"), dict.fromkeys(("5", "3")), 5)],
    depths={"guided": say("Pebble by pebble")},
    moves={"take": [PLAYER]},
    narration={Take: lambda take: say("{player} took a pebble", player=take.player)},
    catalogue_items=lambda form: list(words(form, "beaches")),
)
