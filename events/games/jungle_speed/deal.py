"""Where each card of a dealt match of Jungle Speed lies."""

from collections import deque

from events.games.jungle_speed.cards import Card
from events.games.jungle_speed.moves import Options, Recount, turned_by
from events.games.jungle_speed.piles import Place
from events.games.jungle_speed.tables import MovesTable
from events.match.deal import Deal, Seed
from events.match.play import Play
from events.match.roster import Seat
from events.messages import Message, say

FAMILIES = ("orbit", "compass", "whirl", "burst", "bubbles", "frame")
SHAPES = tuple(f"{family}-{number}" for family in FAMILIES for number in (1, 2, 3))
COLOURS = ("blue", "orange", "pink", "black")


def deck_of(options: Options) -> list[Card]:
    # A deck with more shapes or colours than have names here goes on with numbers.
    shapes = [*SHAPES, *(f"shape{n + 1}" for n in range(len(SHAPES), options.deck.shapes))]
    colours = [*COLOURS, *(f"colour{n + 1}" for n in range(len(COLOURS), options.deck.colours))]
    names = [
        f"{shape}-{colour}"
        for shape in shapes[: options.deck.shapes]
        for colour in colours[: options.deck.colours]
    ]
    names += [special for special, count in options.specials.items() for _ in range(count)]
    return list(map(Card, names))


def look_alike(one: Card, other: Card) -> bool:
    return one.shape != other.shape and one.shape[:-1] == other.shape[:-1] != ""


class JungleDeal(Deal):
    """The rules say how large each pile is after a play, and the cards follow those sizes."""

    def __init__(self, seed: Seed, table: MovesTable) -> None:
        self._seed, self._layout, self._plays = seed, table.layout, 0
        deck = deque(seed.shuffled(deck_of(table.layout.options), "deck"))
        self._draw = {
            place.seat: deque(deck.popleft() for _ in range(place.draw.size))
            for place in table.layout.places
        }
        self._face_up: dict[Seat, list[Card]] = {seat: [] for seat in self._draw}
        self._pot = list(deck)
        self._recounted = False

    def top(self, seat: Seat) -> Card:
        return self._draw[seat][0]

    def differs(self, play: Play) -> Message | None:
        for seat, card in turned_by(play).items():
            if self._recounted:
                return say("a card was turned after a recount, for which the seed gives none")
            if self._draw[seat] and card != self.top(seat):
                return say(
                    "{given} was turned up, but the seed gives {due}",
                    given=card,
                    due=self.top(seat),
                )
        return None

    def follow(self, play: Play) -> None:
        self._plays += 1
        self._recounted |= type(play) is Recount
        if self._recounted:
            return
        for seat in turned_by(play):
            self._face_up[seat].append(self._draw[seat].popleft())
        taken = {place: self._picked_up(place) for place in self._layout.places}
        if takers := [place for place in taken if self._lacks(place)]:
            self._pot = self._seed.shuffled(self._pot, f"pot {self._plays}")
        for place in takers:
            share = self._lacks(place) - len(taken[place])
            cards, self._pot = taken[place] + self._pot[:share], self._pot[share:]
            purpose = f"under {self._plays} {place.seat.index}"
            self._draw[place.seat] += self._seed.shuffled(cards, purpose)

    def _lacks(self, place: Place) -> int:
        return place.draw.size - len(self._draw[place.seat])

    def _picked_up(self, place: Place) -> list[Card]:
        # A face-up pile that has gone is its owner's if they took cards, and else the pot's.
        if place.face_up.size:
            return []
        cards, self._face_up[place.seat] = self._face_up[place.seat], []
        if self._lacks(place):
            return cards
        self._pot += cards
        return []
