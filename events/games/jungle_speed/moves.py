"""Jungle Speed's events and options."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from events.games.jungle_speed.cards import COLOUR, INWARD, OUTWARD, Card
from events.match.play import Part, Play, Start
from events.match.roster import Roster, Seat
from events.match.values import Choice, Hex, Milliseconds
from events.messages import say
from events.refusals import Malformed, require_distinct

MOST_CARDS = 400
QUICKEST_HUMAN_MS = 100
Count = Annotated[int, Meta(ge=0, le=MOST_CARDS)]


class Finish(Choice):
    FIRST = "first"
    ALL = "all"


class Variant(Choice):
    THREE_PLAYER = "three-player"
    TWO_HANDS = "two-hands"


class LastCard(Choice):
    """What a special card does when it is a player's last."""

    PUBLISHER = "publisher"
    PLAIN = "plain"


_PLAYERS = {Variant.THREE_PLAYER: 3, Variant.TWO_HANDS: 2}


class Deck(Part):
    shapes: Count = 18
    colours: Count = 4
    inward: Count = 3
    outward: Count = 3
    colour: Annotated[Count | None, Meta(description="2 by default, and 0 in a variant")] = None


class Options(Part):
    first: Seat | None = None
    finish: Finish = Finish.FIRST
    deck: Deck = Deck()
    variant: Variant | None = None
    last_card: LastCard = LastCard.PUBLISHER

    @property
    def specials(self) -> dict[str, int]:
        colour = self.deck.colour
        if colour is None:
            colour = 0 if self.variant else 2
        return {INWARD: self.deck.inward, OUTWARD: self.deck.outward, COLOUR: colour}

    @property
    def deck_size(self) -> int:
        return self.deck.shapes * self.deck.colours + sum(self.specials.values())


def hands_in(options: Mapping[str, object]) -> tuple[str, ...]:
    return ("right", "left") if Variant.called(options.get("variant")) is Variant.TWO_HANDS else ()


class JungleStart(Start):
    """Begins a match of Jungle Speed."""

    options: Options = Options()
    deal: Hex | None = None

    @property
    def hands(self) -> tuple[str, ...]:
        return hands_in({"variant": self.options.variant})

    def fit(self, roster: Roster) -> None:
        variant, size = self.options.variant, self.options.deck_size
        if variant and len(self.players) != _PLAYERS[variant]:
            raise Malformed(
                "The {variant} variant is for {needed} players, not {given}.",
                "options.variant",
                variant=variant,
                needed=_PLAYERS[variant],
                given=len(self.players),
            )
        if not len(roster.seats) <= size <= MOST_CARDS:
            raise Malformed(
                "This deck has {size} cards. It needs {least} to {most}.",
                "options.deck",
                size=size,
                least=len(roster.seats),
                most=MOST_CARDS,
            )


class Flip(Play, tag="flip"):
    """A player turns up a card."""

    player: Seat
    card: Card


class FlipAll(Play, tag="flip_all"):
    """Everyone with a draw pile turns a card at once."""

    cards: dict[Seat, Card]


def turned_by(play: Play) -> dict[Seat, Card]:
    if type(play) is Flip:
        return {play.player: play.card}
    return play.cards if type(play) is FlipAll else {}


class Hand(Part):
    """One hand in a contested grab. Layer 1 is the innermost."""

    player: Seat
    fingers: Annotated[int, Meta(ge=0, le=10)]
    layer: Annotated[int, Meta(ge=1, le=100)] | None = None


class Call(Choice):
    DUEL = "duel"
    INWARD = "inward"
    WRONG = "wrong"


class Claim(Play, tag="claim"):
    """Someone took the totem."""

    player: Seat | None = None
    hands: list[Hand] = []
    as_: Call | None = field(default=None, name="as")
    against: list[Seat] = []
    shares: dict[Seat, Count] | None = None
    times: dict[Seat, Milliseconds] = {}

    def __post_init__(self) -> None:
        if self.hands:
            require_distinct((hand.player for hand in self.hands), "hands")
        elif self.player is None:
            raise Malformed(
                "A claim needs player or hands. Add one of them.",
                "player",
                on_a_page=say("Choose who took the totem."),
            )
        if self.against or self.shares is not None:
            require_distinct(self.against, "against")
            if self.as_ not in (None, Call.DUEL):
                raise Malformed(
                    "Only a duel has against or shares. Remove them, or change as.",
                    "as",
                    on_a_page=say("Only a duel has losers. Clear them, or choose Duel."),
                )

    @property
    def call(self) -> Call | None:
        """Says how the table scored it, if it said."""
        return Call.DUEL if self.against or self.shares is not None else self.as_

    @property
    def best_hand(self) -> Seat | None:
        """Picks the hand with most fingers, then the innermost. None means no single winner."""
        most = max((hand.fingers for hand in self.hands), default=0)
        level = [hand for hand in self.hands if hand.fingers == most]
        layers = [hand.layer for hand in level if hand.layer]
        if len(layers) == len(level) > 1:
            level = [hand for hand in level if hand.layer == min(layers)]
        return level[0].player if len(level) == 1 else None

    @property
    def named(self) -> list[Seat]:
        seats = [*(hand.player for hand in self.hands), *self.against, *(self.shares or ())]
        seats += self.times
        return [self.player, *seats] if self.player else seats

    @property
    def needs_a_witness(self) -> bool:
        return not (self.hands or self.times)

    @property
    def suspects(self) -> list[Seat]:
        return [seat for seat, ms in self.times.items() if ms < QUICKEST_HUMAN_MS]


class Knock(Play, tag="knock"):
    """The totem fell, by this player's fault or by nobody's."""

    player: Seat | None = None

    @property
    def needs_a_witness(self) -> bool:
        return True


class Foul(Play, tag="foul"):
    """A breach of conduct that the table called."""

    player: Seat

    @property
    def needs_a_witness(self) -> bool:
        return True


class Piles(Part):
    """One seat's cards. A face-up pile whose top is left out shows an unreadable card."""

    draw: Count
    face_up: Count
    top: Card | None = None

    def __post_init__(self) -> None:
        if self.top and not self.face_up:
            raise Malformed(
                "A face-up pile of no cards has no top. Count it again, or leave that out.", "top"
            )


class Recount(Play, tag="recount"):
    """The table was counted, and stands like this."""

    piles: dict[Seat, Piles]
    pot: Count
    next: Seat
    colour_mode: bool = False

    def fit(self, roster: Roster) -> None:
        if missing := [seat for seat in roster.seats if seat not in self.piles]:
            raise Malformed(
                "The count leaves out {players}. Give everyone's piles.", "piles", players=missing
            )
