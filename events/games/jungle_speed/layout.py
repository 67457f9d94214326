"""How the cards lie, and what can be read from them."""

from collections.abc import Iterable

from events.games.jungle_speed.cards import UNREADABLE, Card, might_match
from events.games.jungle_speed.moves import Finish, JungleStart, Variant
from events.games.jungle_speed.piles import Pile, Place
from events.match.roster import Roster
from events.match.rules import Notes


class Layout:
    def __init__(self, start: JungleStart, roster: Roster, notes: Notes) -> None:
        self.notes = notes
        self.options = options = start.options
        seats = roster.seats_of(start.seated)
        each, left_over = divmod(options.deck_size, len(seats))
        self.places = [Place(seat, each) for seat in seats]
        for place, left in zip(self.places, self.places[1:] + self.places[:1], strict=True):
            place.left = left
        self.at = {place.seat: place for place in self.places}
        self.pot = Pile(left_over)
        self.three_player = options.variant is Variant.THREE_PLAYER

        self.lead = self.at[options.first or seats[0]]
        self.may_flip: list[Place] = []
        """The losers of the last duel, any of whom may make the next flip."""
        self.colour_mode = False
        self.race: list[Place] | None = None
        """Those at stake, while a race is open."""
        self.all_flip_from: Place | None = None
        """Whose outward card made an all-flip due."""

    def clockwise(self, first: Place, among: Iterable[Place] | None = None) -> list[Place]:
        """From `first`, and including it."""
        index = self.places.index(first)
        order = self.places[index:] + self.places[:index]
        return order if among is None else sorted(among, key=order.index)

    def due(self) -> Place | None:
        place = self.lead
        while not place.draw.size:
            place = place.left
            if place is self.lead:
                return None
        return place

    def rivals(self, place: Place) -> list[Place]:
        top = place.face_up.top
        if top is None or not top.shape:
            return []
        if self.colour_mode:
            return [other for other, card in self._facing(place) if card.colour == top.colour]
        return [other for other, card in self._facing(place) if card.shape == top.shape]

    def possible_rivals(self, place: Place) -> list[Place]:
        """Those whom an unreadable card might make rivals."""
        top = place.face_up.top
        return [other for other, card in self._facing(place) if top and might_match(top, card)]

    def _facing(self, place: Place) -> list[tuple[Place, Card]]:
        player = place.seat.player
        return [
            (p, p.face_up.top) for p in self.places if p.face_up.top and p.seat.player != player
        ]

    def three_of_a_colour(self) -> bool:
        colours = {place.face_up.top and place.face_up.top.colour for place in self.places}
        return self.three_player and len(colours) == 1 and all(colours)

    def possibly_three_of_a_colour(self) -> bool:
        tops = [place.face_up.top for place in self.places]
        if not self.three_player or UNREADABLE not in tops:
            return False
        shapes = [top for top in tops if top and not top.special]
        return len(shapes) == len(tops) and len({top.colour for top in shapes} - {""}) <= 1

    def take_the_table(self, taker: Place) -> None:
        for place in self.places:
            place.face_up.move_to(taker.draw)
        self.pot.move_to(taker.draw)
        self.new_round(taker)

    def new_round(self, lead: Place) -> None:
        self.lead = lead
        self.may_flip = []
        self.colour_mode = False
        self.race = self.all_flip_from = None

    def send_out(self) -> None:
        """Whoever has no cards goes out. Call it once an event: they share a place."""
        turn = max(place.out for place in self.places) + 1
        for place in self.places:
            if not (place.out or place.cards):
                place.out = turn

    def decided(self) -> bool:
        empty = sum(not place.cards for place in self.places)
        if self.options.variant is Variant.TWO_HANDS:
            return empty >= 2
        return empty >= (len(self.places) - 1 if self.options.finish is Finish.ALL else 1)
