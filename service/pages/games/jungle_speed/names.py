"""The names that a club gives its cards: those to offer, and those that look mistyped."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from events.games.jungle_speed.cards import Card
from events.games.jungle_speed.moves import Flip, FlipAll, Recount
from events.match.match import Match
from events.messages import Json, Message, say
from events.refusals import Malformed
from service.pages.games.jungle_speed.drawing import INKS, figure_of, ink_of
from service.web.language import language

_USUAL_INKS = ("green", "orange", "purple", "yellow")
_ALIKE = 0.75


class CardNames:
    """Card names in an order that new ones only add to, so that a card's keys stay the same."""

    def __init__(self, match: Match, catalogue: Collection[str]) -> None:
        seen = [card for _, play in match.log.in_order() for card in _shown_by(play) if card.shape]
        self.shapes = list(dict.fromkeys([*catalogue, *(card.shape for card in seen)]))
        self.seen_colours = list(dict.fromkeys(card.colour for card in seen))

    @property
    def colours(self) -> list[str]:
        """Lists the four usual ones as this match spells them, and then any others."""
        spelt = {ink_of(colour): colour for colour in reversed(self.seen_colours)}
        usual = [spelt.get(ink) or INKS[ink][language() == "ko"] for ink in _USUAL_INKS]
        return list(dict.fromkeys([*usual, *self.seen_colours]))

    def meant_by(self, card: Card) -> str:
        return f"{self._shape(card.shape)}-{self._colour(card.colour)}"

    def _shape(self, typed: str) -> str:
        alike = (shape for shape in self.shapes if _is_a_slip(typed, shape))
        return typed if typed in self.shapes else next(alike, typed)

    def _colour(self, typed: str) -> str:
        if typed in self.seen_colours:
            return typed
        if ink := ink_of(typed):
            return next((seen for seen in self.seen_colours if ink_of(seen) == ink), typed)
        known = [*self.seen_colours, *(name for names in INKS.values() for name in names)]
        return next((colour for colour in known if _is_a_slip(typed, colour)), typed)


def _shown_by(play: Any) -> Iterator[Card]:
    if isinstance(play, Flip):
        yield play.card
    elif isinstance(play, FlipAll):
        yield from play.cards.values()
    elif isinstance(play, Recount):
        yield from (piles.top for piles in play.piles.values() if piles.top)


def _is_a_slip(typed: str, known: str) -> bool:
    """Names that differ in a number, or in a whole word such as star and square, are meant to."""
    own, theirs = (re.split(r"[\s_-]+", name) for name in (typed, known))
    if "".join(own) == "".join(theirs):
        return True
    differing = [pair for pair in zip(own, theirs, strict=False) if pair[0] != pair[1]]
    if len(own) != len(theirs) or len(differing) != 1:
        return False
    [(one, other)] = differing
    if re.sub(r"\d", "", one) == re.sub(r"\d", "", other) or (figure_of(one) and figure_of(other)):
        return False
    one, other = (unicodedata.normalize("NFD", word) for word in (one, other))
    return SequenceMatcher(None, one, other).ratio() >= _ALIKE


def is_a_card(typed: str) -> bool:
    with suppress(Malformed):
        return bool(Card.read(typed))
    return False


def near_miss(event: Json, match: Match, catalogue: Collection[str]) -> Message | None:
    tops = (piles.get("top") for piles in event.get("piles", {}).values())
    typed = [event.get("card"), *event.get("cards", {}).values(), *tops]
    cards = [card for one in typed if one and is_a_card(one) and (card := Card.read(one)).shape]
    if not cards:
        return None
    names = CardNames(match, catalogue)
    for card in cards:
        if (meant := names.meant_by(card)) != card:
            return say("{card} is new in this match. Did you mean {meant}?", card=card, meant=meant)
        names.shapes.append(card.shape)
        names.seen_colours.append(card.colour)
    return None
