"""Speedy Pickers on the pages: its options, its forms, its guided pad and its drawing."""

from events.games.speedy_pickers import SPEEDY_PICKERS, offers
from events.games.speedy_pickers.cards import Power
from events.games.speedy_pickers.moves import Mode
from events.games.speedy_pickers.tiles import Category
from events.messages import say
from service.pages.fields import PLAYER, Field, Input
from service.pages.game_pages import GamePages, Option
from service.pages.games.speedy_pickers import (
    box,
    card_forms,
    card_lists,
    drawing,
    habits,
    narration,
    receipts,
    story,
    taps,
)

_TILE = Field("tile", Input.WORD, say("Tile"))
_TILES = Field("tiles", Input.WORDS, say("Tiles"), always=True)
_COUNTED = Field("tiles", Input.COUNTS, say("Tiles"), tuple(map(str, Category)), always=True)
_SPOT = Field("spot", Input.WORD, say("Where the marker lies"))
_CARD = Field("card", Input.CARD, say("Card"))
_FACES = Field("cards", Input.FACES, say("Cards"))

_MOVES = {
    "round": (_TILES, _FACES, Field("pictures", Input.NUMBER_EACH, say("Picture"))),
    "special": (
        PLAYER,
        _CARD,
        _TILE,
        Field("target", Input.ONE, say("Target"), or_nobody=True),
        Field("tiles_out", Input.WORDS, say("Tiles out")),
        Field("tiles_in", Input.WORDS, say("Tiles in")),
        Field("cards_out", Input.CARDS, say("Cards out")),
        Field("cards_in", Input.FACES, say("Cards in")),
    ),
    "search": (),
    "claim": (PLAYER, _TILE, _SPOT),
    "move": (PLAYER, _TILE, _SPOT),
    "done": (PLAYER,),
    "time_up": (),
    "discard": (PLAYER, _TILES),
    "check": (Field("wrong", Input.WORDS, say("Wrong finds")),),
    "trade": (
        PLAYER,
        _CARD,
        _TILES,
        Field("refill", Input.FACE, say("Auction card turned up")),
        Field("double", Input.FLAG, say("Double deal")),
    ),
    "pass": (PLAYER,),
}

# An intern's score is the tiles found, and an employee's is the income.
_IDLE_COLUMNS = {
    Mode.INTERN: ("found", "income", "bonus"),
    Mode.EMPLOYEE: ("income", "bonus"),
    Mode.MANAGER: (),
}

PAGES = GamePages(
    SPEEDY_PICKERS,
    __name__,
    template_globals={
        "pickers": drawing,
        "receipts": receipts,
        "pickers_habits": habits.Habits,
        "box": box,
        "offers": offers,
        "Category": Category,
        "Power": Power,
    },
    options=(
        Option("mode", say("Mode"), dict.fromkeys(("intern", "employee", "manager")), "employee"),
        Option("seconds", say("Seconds to search"), dict.fromkeys(("90", "60")), 90),
    ),
    depths={
        "live": say("Score sheets"),
        "guided": say("Guided full game"),
        "video": say("Transcribe from video"),
    },
    moves=_MOVES,
    summary={"sheet": (PLAYER, _COUNTED, _FACES)},
    narration=narration.NARRATION,
    card_names=narration.card_names,
    face_name=drawing.card_name,
    in_full=narration.in_full,
    story=story.story,
    idle_columns=lambda table: _IDLE_COLUMNS[table.mode],
    glyph=drawing.MAGNIFIER,
    plea=narration.plea,
    tapped=taps.tapped,
    goes_before=taps.goes_before,
    doubt=taps.doubt,
    undone_together=("pass",),
    starts_the_timer="search",
    letters={"c": "claim"},
    catalogue_items=card_forms.cards_in,
    item_name=drawing.card_name,
    listed_items=card_lists.cards_in,
    catalogue_export=card_lists.export,
    catalogue_doubts=box.doubts,
)
