"""The moments at which cards changed hands, for a match's story and a player's habits."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from events.games.jungle_speed.cards import Card
from events.games.jungle_speed.moves import Call, Claim, Foul, Knock, turned_by
from events.games.jungle_speed.observing import as_called
from events.games.jungle_speed.tables import MovesTable
from events.match.game import Table
from events.match.play import Gap, Play
from events.match.roster import Seat


class Cause(Enum):
    DUEL = auto()
    RACE = auto()
    WRONG_GRAB = auto()
    FOUL = auto()
    """The totem was knocked over, or the table called a foul."""
    LAST_CARD = auto()


_CAUSES = {Call.DUEL: Cause.DUEL, Call.INWARD: Cause.RACE, Call.WRONG: Cause.WRONG_GRAB}


class Swing(NamedTuple):
    """One such moment. Players go by their index."""

    event: int
    cause: Cause
    player: int
    """Who took the totem, fouled, or turned the special card."""
    losers: Sequence[int] = ()
    lead_ms: int | None = None
    """By how much a timed duel was won."""
    own_card: Card | None = None
    other_cards: Sequence[Card] = ()
    """What the others showed at a wrong grab. It is empty while colours duel."""
    shown: Sequence[tuple[int, Card]] = ()
    """The top cards just before."""
    before: Mapping[int, int] = {}
    """Everyone's cards. Both are empty where the flips were not recorded."""
    after: Mapping[int, int] = {}

    @property
    def is_a_foul(self) -> bool:
        return self.cause in (Cause.WRONG_GRAB, Cause.FOUL)

    def gained(self, player: int) -> int:
        return self.after.get(player, 0) - self.before.get(player, 0)


class Study(NamedTuple):
    swings: Sequence[Swing]
    reactions: Mapping[int, Sequence[int]]
    """Each player's timed grabs that the cards allowed, in milliseconds."""
    has_gaps: bool


def study(plays: Iterable[tuple[int, Play, Table]], last: Table) -> Study:
    swings: list[Swing] = []
    latest: Swing | None = None
    has_gaps = False
    for number, play, table in plays:
        has_gaps |= isinstance(play, Gap)
        swings += _completed(latest, table)
        latest = _begun(number, play, table)
    swings += _completed(latest, last)
    players = last.players if isinstance(last, MovesTable) else ()
    return Study(swings, {player.index: last.reactions(player) for player in players}, has_gaps)


def _cards_at(table: Table) -> dict[int, int]:
    return {one.player.index: int(one.score or 0) for one in table.standings() or ()}


def _begun(number: int, play: Play, table: Table) -> Swing | None:
    if isinstance(play, Claim) and (seat := play.player or play.best_hand):
        swing = _grab(number, play, seat, table)
    elif isinstance(play, Knock | Foul) and play.player:
        swing = Swing(number, Cause.FOUL, play.player.player.index)
    elif seat := next((seat for seat, card in turned_by(play).items() if card.special), None):
        swing = Swing(number, Cause.LAST_CARD, seat.player.index)
    else:
        return None
    places = table.layout.places if isinstance(table, MovesTable) else ()
    shown = [(one.seat.player.index, top) for one in places if (top := one.face_up.top)]
    return swing._replace(shown=shown, before=_cards_at(table))


def _grab(number: int, claim: Claim, seat: Seat, table: Table) -> Swing:
    grab = as_called(number, claim, seat, table)
    losers = tuple(dict.fromkeys(one.player.index for one in grab.seats[1:]))
    swing = Swing(number, _CAUSES[grab.call], seat.player.index, losers)
    if seat in grab.times and (rivals := [ms for at, ms in grab.times.items() if at is not seat]):
        return swing._replace(lead_ms=min(rivals) - grab.times[seat])
    if grab.call is not Call.WRONG or not isinstance(table, MovesTable):
        return swing
    layout = table.layout
    others = (place for place in layout.places if place.seat.player is not seat.player)
    shown = [top for place in others if (top := place.face_up.top) and top.shape]
    return swing._replace(
        own_card=layout.at[seat].face_up.top, other_cards=() if layout.colour_mode else shown
    )


def _completed(swing: Swing | None, table: Table) -> list[Swing]:
    """Adds the cards as they lie afterwards. Most special cards move none, and are left out."""
    if not swing:
        return []
    swing = swing._replace(after=_cards_at(table))
    return [] if swing.cause is Cause.LAST_CARD and swing.after == swing.before else [swing]
