"""How the cards lie, and what can be read from them."""

from collections.abc import Iterable

from events.games.jungle_speed.cards import UNREADABLE, might_match
from events.games.jungle_speed.moves import Call, Finish, JungleStart, LastCard, Variant
from events.games.jungle_speed.piles import Pile, Place
from events.match.roster import Roster, Seat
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
        self._facing = {
            place: [other for other in self.places if other.seat.player is not place.seat.player]
            for place in self.places
        }
        self.pot = Pile(left_over)
        self.three_player = options.variant is Variant.THREE_PLAYER

        self.lead = self.at[options.first or seats[0]]
        self.may_flip: list[Place] = []
        """The losers of the last duel, any of whom may make the next flip."""
        self.unreadable_seen = False
        self.colour_mode = False
        self.race: list[Place] | None = None
        """Those at stake, while a race is open."""
        self.all_flip_from: Place | None = None
        """Whose outward card made an all-flip due."""
        self.reactions: list[tuple[Seat, int]] = []
        """Every timed grab that the cards allowed."""

    def clockwise(self, first: Place, among: Iterable[Place] | None = None) -> list[Place]:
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

    def on_a_last_card(self, place: Place) -> bool:
        """Says whether the special card just turned here does more for being the last."""
        return not place.draw.size and self.options.last_card is LastCard.PUBLISHER

    def call_for_an_all_flip(self, place: Place) -> None:
        if self.due():
            self.all_flip_from = place

    def rivals(self, place: Place) -> list[Place]:
        top = place.face_up.top
        if top is None or not top.shape:
            return []
        others = self._facing[place]
        if self.colour_mode:
            return [o for o in others if o.face_up.top and o.face_up.top.colour == top.colour]
        return [o for o in others if o.face_up.top and o.face_up.top.shape == top.shape]

    def may_grab(self, place: Place) -> bool:
        return not place.out and (self.race is not None or bool(self.rivals(place)))

    def calls_for(self, place: Place) -> list[Call]:
        """Lists how the cards let a grab be scored. The first holds where the table did not say."""
        duel, race = [Call.DUEL] * bool(self.rivals(place)), [Call.INWARD] * (self.race is not None)
        return duel + race or [Call.WRONG]

    def possible_rivals(self, place: Place) -> list[Place]:
        """Finds those whom an unreadable card might make rivals."""
        if not (self.unreadable_seen and (top := place.face_up.top)):
            return []
        return [o for o in self._facing[place] if o.face_up.top and might_match(top, o.face_up.top)]

    def three_of_a_colour(self) -> bool:
        colours = {place.face_up.top and place.face_up.top.colour for place in self.places}
        return len(colours) == 1 and all(colours)

    def possibly_three_of_a_colour(self) -> bool:
        if not self.three_player:
            return False
        tops = [place.face_up.top for place in self.places]
        shapes = [top for top in tops if top and not top.special]
        colours = {top.colour for top in shapes if top.colour}
        return UNREADABLE in shapes and len(shapes) == len(tops) and len(colours) <= 1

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
        """Sends out all who have no cards. It runs once an event, as they share a place."""
        turn = max(place.out for place in self.places) + 1
        for place in self.places:
            if not (place.out or place.cards):
                place.out = turn

    def decided(self) -> bool:
        empty = sum(not place.cards for place in self.places)
        if self.options.variant is Variant.TWO_HANDS:
            return empty >= 2
        return empty >= (len(self.places) - 1 if self.options.finish is Finish.ALL else 1)
