"""Jungle Speed on the pages: its options, its forms, its shorthand and its drawing."""

from werkzeug.datastructures import MultiDict

from events.games.jungle_speed import JUNGLE_SPEED
from events.games.jungle_speed.tables import MovesTable
from events.match.match import Match
from events.messages import say
from service.pages.fields import CARD, PLAYER, Field, Input
from service.pages.forms import Form, words
from service.pages.game_pages import GamePages, Option
from service.pages.games.jungle_speed import drawing, narration

_AT_THE_TOTEM = {
    "claim": (
        PLAYER,
        Field("as", Input.CHOICE, say("Scored as"), ("duel", "inward", "wrong")),
        Field("against", Input.SOME, say("Against")),
        Field("hands", Input.HANDS, say("Fingers on the totem")),
        Field("shares", Input.NUMBER_EACH, say("Cards given to each loser")),
    ),
    "knock": (PLAYER._replace(or_nobody=True),),
    "foul": (PLAYER,),
}
_FINISHES = {"first": say("The first player is out"), "all": say("Every place is decided")}


def _flip_in_turn(card: str, match: Match) -> Form | None:
    table = match.replay.table
    if isinstance(table, MovesTable) and (due := table.layout.due()):
        return MultiDict({"type": "flip", "player": due.seat.label, "card": card})
    return None


PAGES = GamePages(
    JUNGLE_SPEED,
    __name__,
    template_globals={"jungle": drawing},
    options=(
        Option("variant", say("Variant"), dict.fromkeys(("three-player", "two-hands")), rare=True),
        Option("finish", say("Play until"), _FINISHES, "first", rare=True),
    ),
    depths={"live": say("Duels and fouls, live"), "video": say("Transcribe from video")},
    moves={
        "flip": (PLAYER, CARD),
        "flip_all": (Field("cards", Input.WORD_EACH, say("Card")),),
        **_AT_THE_TOTEM,
    },
    summary=_AT_THE_TOTEM,
    narration=narration.NARRATION,
    live_scoreboard=True,
    scores=say("Or enter cards left"),
    score_limits={"min": 0, "max": 400, "step": 1},
    letters={"f": "flip", "a": "flip_all", "c": "claim"},
    bare_word=_flip_in_turn,
    catalogue_items=lambda form: list(words(form, "shapes")),
)
