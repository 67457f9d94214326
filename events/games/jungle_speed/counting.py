"""Follows each shape card from pile to pile, to catch one that was misread or changed hands."""

from collections.abc import Mapping

from events.games.jungle_speed.cards import UNREADABLE, Card
from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.piles import Pile, Place
from events.match.rules import irregular
from events.messages import Message, say

CARD = irregular("js.card", "Each card of the deck lies in one place.")


class CardCounter:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._notes = layout.notes
        self._deck = layout.options.deck
        self._specials = layout.options.specials
        self._open = [layout.pot, *(place.face_up for place in layout.places)]
        self._piles = [*self._open, *(place.draw for place in layout.places)]
        self._sightings: dict[Card, int] = {}
        self._shapes: set[str] = set()
        self._colours: set[str] = set()

    def turn(self, place: Place, card: Card) -> None:
        """Moves the card from the draw pile to the face-up pile."""
        draw, face_up = place.draw, place.face_up
        if card in draw.known:
            draw.known.remove(card)
        elif not (card.shape or card.special):
            self._notes.cannot_check()
            self._layout.unreadable_seen = True
            draw.known.clear()
        elif doubt := self._doubt(draw, card):
            self._notes.flag(
                CARD, "{player} turned {card}, but {why}", player=place.seat, card=card, why=doubt
            )
            draw.known.clear()
        self._show(face_up, card)
        draw.size -= 1
        face_up.size += 1
        place.tally.flips += 1

    def begin_again(self, tops: Mapping[Place, Card]) -> None:
        """Empties every pile, and forgets where each card lies, except these tops."""
        for pile in self._piles:
            pile.clear()
        for place, card in tops.items():
            self._lose_track_of(card)
            self._show(place.face_up, card)
        self._layout.unreadable_seen |= UNREADABLE in tops.values()

    def _show(self, face_up: Pile, card: Card) -> None:
        face_up.top = card
        if card.shape:
            face_up.known.add(card)
            self._sightings[card] = self._notes.number
            self._shapes.add(card.shape)
            self._colours.add(card.colour)
        elif card.special:
            face_up.specials += 1

    def _doubt(self, draw: Pile, card: Card) -> Message | None:
        """Says why a card that is not known to lie in this pile cannot have come from it."""
        if card in self._sightings and (pile := self._lose_track_of(card)):
            return say(
                "it was seen at event {event} and lay in {pile}",
                event=self._sightings[card],
                pile=pile.name(),
            )
        if draw.size <= len(draw.known):
            return say(
                "that draw pile held only {cards}, the last of them seen at event {event}",
                cards=sorted(draw.known),
                event=max(self._sightings[known] for known in draw.known),
            )
        return self._doubt_special(card) if card.special else self._doubt_shape(card)

    def _lose_track_of(self, card: Card) -> Pile | None:
        for pile in self._piles:
            if card in pile.known:
                pile.known.remove(card)
                return pile
        return None

    def _doubt_shape(self, card: Card) -> Message | None:
        if card.shape not in self._shapes and len(self._shapes) >= self._deck.shapes:
            return say("all {count} shapes of the deck were seen before", count=self._deck.shapes)
        if card.colour not in self._colours and len(self._colours) >= self._deck.colours:
            return say(
                "the deck's colours were seen to be {colours}", colours=sorted(self._colours)
            )
        return None

    def _doubt_special(self, card: Card) -> Message | None:
        if not self._specials[card]:
            return say("this deck has no such card")
        if sum(pile.specials for pile in self._open) >= (count := sum(self._specials.values())):
            return say("all {count} special cards already lay on the table", count=count)
        return None
