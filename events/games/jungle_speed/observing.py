"""What a match of Jungle Speed shows of its players' reactions, duels and fouls."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from events.games.jungle_speed.dealer import WINDOW
from events.games.jungle_speed.moves import Call, Claim, Foul, Knock
from events.games.jungle_speed.tables import MovesTable
from events.match.game import Table
from events.match.observations import Duel, Fouled, HumanLimits, Observation, Timed
from events.match.play import Play
from events.match.roster import Seat

HUMAN_LIMITS = HumanLimits(quick=200, too_quick=150)


class Grab(NamedTuple):
    event: int
    call: Call
    seats: Sequence[Seat]
    """The one who took the totem, and then any who lost the duel."""
    times: dict[Seat, int]


def observe(plays: Iterable[tuple[int, Play, Table]]) -> Iterator[Observation]:
    grabs = []
    for number, play, table in plays:
        if type(play) is Claim and (seat := play.player or play.best_hand):
            grabs.append(as_called(number, play, seat, table))
        elif isinstance(play, Knock | Foul) and play.player:
            yield Fouled(number, play.player.player.index)
    # Where only winners are timed, a missing time says nothing of how slow the loser was.
    times_losers = any(len(grab.times) > 1 for grab in grabs)
    for grab in grabs:
        if grab.call is Call.WRONG:
            yield Fouled(grab.event, grab.seats[0].player.index)
        elif grab.call is Call.DUEL and grab.times and times_losers:
            yield from _timed_duel(grab)
        else:
            winner, *losers = (seat.player.index for seat in grab.seats)
            yield from (Timed(grab.event, at.player.index, ms) for at, ms in grab.times.items())
            yield from (Duel(grab.event, winner, loser) for loser in losers)


def as_called(number: int, claim: Claim, seat: Seat, table: Table) -> Grab:
    call, losers = claim.call, list(claim.against)
    if isinstance(table, MovesTable):
        layout = table.layout
        losers = losers or [place.seat for place in layout.rivals(layout.at[seat])]
        call = call or layout.calls_for(layout.at[seat])[0]
    seats = [seat, *losers] if call is Call.DUEL else [seat]
    # An onlooker who grabs in others' duel has only guessed.
    times = {at: ms for at, ms in claim.times.items() if call is not Call.DUEL or at in seats}
    return Grab(number, call or Call.WRONG, seats, times)


def _timed_duel(grab: Grab) -> Iterator[Timed]:
    latest = min(grab.times.values()) + WINDOW
    for seat in grab.seats:
        rivals = tuple(one.player.index for one in grab.seats if one.player is not seat.player)
        ms = grab.times.get(seat, latest)
        yield Timed(grab.event, seat.player.index, ms, rivals, or_more=seat not in grab.times)
