"""Jungle Speed on the pages: its options, its forms, its shorthand and its drawing."""

from werkzeug.datastructures import MultiDict

from events.games.jungle_speed import JUNGLE_SPEED
from events.games.jungle_speed.tables import MovesTable
from events.match.match import Match
from events.messages import say
from service.pages.drawing import TOTEM
from service.pages.fields import PLAYER, Field, Input
from service.pages.forms import Form, words
from service.pages.game_pages import Counting, GamePages, Option
from service.pages.games.jungle_speed import counts, drawing, habits, names, narration, story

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
    "recount": (
        Field("piles", Input.PILES, say("Each player's cards")),
        Field("pot", Input.NUMBER, say("Under the totem"), always=True),
        Field("next", Input.ONE, say("Who flips next")),
        Field("colour_mode", Input.FLAG, say("Colours duel")),
    ),
}
_FINISHES = {"first": say("The first player is out"), "all": say("Every place is decided")}

_LAST_CARDS = {
    "publisher": say("Has the publisher's effects"),
    "plain": say("Is like any other, as in the Korean rules"),
}


def _flip_in_turn(card: str, match: Match) -> Form | None:
    table, one_card = match.replay.table, " " not in card or names.is_a_card(card)
    if one_card and isinstance(table, MovesTable) and (due := table.layout.due()):
        return MultiDict({"type": "flip", "player": due.seat.label, "card": card})
    return None


PAGES = GamePages(
    JUNGLE_SPEED,
    __name__,
    template_globals={
        "jungle": drawing,
        "card_names": names.CardNames,
        "jungle_habits": habits.Habits,
    },
    options=(
        Option("variant", say("Variant"), dict.fromkeys(("three-player", "two-hands")), rare=True),
        Option("finish", say("Play until"), _FINISHES, "first", rare=True),
        Option(
            "last_card",
            say("A special card that is someone's last"),
            _LAST_CARDS,
            "publisher",
            rare=True,
        ),
    ),
    depths={"live": say("Duels and fouls, live"), "video": say("Transcribe from video")},
    moves={
        "flip": (PLAYER, Field("card", Input.WORD, say("Card"))),
        "flip_all": (Field("cards", Input.WORD_EACH, say("Card")),),
        **_AT_THE_TOTEM,
    },
    summary=_AT_THE_TOTEM,
    narration=narration.NARRATION,
    card_names=narration.card_names,
    story=story.story,
    glyph=TOTEM,
    live_scoreboard=True,
    scores=say("Or enter cards left"),
    score_limits={"min": 0, "max": 400, "step": 1},
    letters={"f": "flip", "a": "flip_all", "c": "claim"},
    bare_word=_flip_in_turn,
    catalogue_items=lambda form: list(words(form, "shapes")),
    near_miss=names.near_miss,
    counting=Counting("recount", counts.made_up, counts.reading),
    plea=narration.plea,
    short_game=say("A short game, with 6 of the 18 shapes"),
)
