"""A finished match, as far as a league cares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from events.games import game_called
from events.match.ranking import share_places

UNNAMED_GAME = "Unnamed game"
"""The game of a match from a file that does not say."""


class Finish(NamedTuple):
    player: str | None
    """None for an anonymous player, who takes a place but has no row."""
    place: int | None
    """None for one who did not finish."""
    score: Decimal | None = None
    no_show: bool = False
    side: int | None = None
    """Partners have the same. None for one who plays alone."""

    def opposes(self, other: "Finish") -> bool:
        return other is not self and (self.side is None or self.side != other.side)


class Outcome(NamedTuple):
    match: str
    game: str
    played: datetime | None
    """On the club's own clock."""
    finishes: Sequence[Finish]
    lowest_wins: bool = False
    official: bool = True
    """False while a dispute is open or a finding unsettled."""
    weight: Decimal | None = None
    """Only a stage of a circuit has one. Its `match` is then a league's id, and `game` its name."""
    against_bots: bool = False
    unopposed: bool = False
    """Whether nobody else came. It earns the first place's points, and no rating."""
    lost: bool = False
    """Whether nobody won."""
    has_draws: bool = True
    """False under the rules of a table that was closed when a draw was still a win for each."""

    @property
    def sides(self) -> list[list[Finish]]:
        """Lists the entrants. One who plays alone is a side of one."""
        sides: dict[int, list[Finish]] = {}
        for seat, finish in enumerate(self.finishes):
            sides.setdefault(finish.side or -seat, []).append(finish)
        return list(sides.values())

    @property
    def places(self) -> list[int | None]:
        """Lists the places of `sides`, which is quicker than making those."""
        return [*{one.side or -seat: one.place for seat, one in enumerate(self.finishes)}.values()]

    @property
    def is_cooperative(self) -> bool:
        first = self.finishes[0].side if self.finishes else None
        return first is not None and all(finish.side == first for finish in self.finishes)

    @property
    def is_a_draw(self) -> bool:
        can_be = self.has_draws and self.weight is None
        return can_be and game_called(self.game).is_drawn(self.places)

    def is_won_by(self, finish: Finish) -> bool:
        return finish.place == 1 and self.ranks_anyone and not self.is_a_draw

    def without_no_shows(self) -> "Outcome":
        """Gives the match as those who came played it."""
        came = [finish for finish in self.finishes if not finish.no_show]
        if len(came) == len(self.finishes):
            return self
        if len(came) == 1:
            empty_seats = [Finish(None, None)] * (len(self.finishes) - 1)
            return self._replace(finishes=[*came, *empty_seats], unopposed=True)
        places = share_places({n: finish.place for n, finish in enumerate(came) if finish.place})
        return self._replace(finishes=[f._replace(place=places.get(n)) for n, f in enumerate(came)])

    @property
    def players(self) -> list[str]:
        return [finish.player for finish in self.finishes if finish.player is not None]

    @property
    def day(self) -> date:
        # An undated match comes after every other.
        return self.played.date() if self.played else date.max

    @property
    def ranks_anyone(self) -> bool:
        is_placed = len(self.finishes) > 1 and any(finish.place for finish in self.finishes)
        return is_placed and not self.is_cooperative

    @property
    def is_won_or_lost_by_all(self) -> bool:
        """Says whether it earns no points, and is only in its players' records."""
        return self.lost or (self.is_cooperative and bool(self.finishes[0].place))

    @property
    def counts_by_itself(self) -> bool:
        """Says whether it counts where no league decides, as in a player's record."""
        return self.ranks_anyone and not self.against_bots

    @property
    def is_in_records(self) -> bool:
        return self.counts_by_itself or self.is_won_or_lost_by_all


def in_order_played(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Sorts those that count. Matches of one moment, and undated ones, keep the order given."""
    return sorted((o for o in outcomes if o.ranks_anyone), key=lambda o: o.played or datetime.max)  # noqa: DTZ901


def on_the_clock(played: str, zone: tzinfo = UTC) -> datetime:
    """Reads an ISO date or date-time, as a clock in that time zone showed it."""
    moment = datetime.fromisoformat(played)
    return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment


def ahead_of(one: Finish, other: Finish) -> bool:
    return one.place is not None and (other.place is None or one.place < other.place)


def meetings_of(player: str, played: Iterable[Outcome]) -> dict[str, Counter[str]]:
    """Counts how often they `played` each opponent, and were `ahead`, `behind` or `level`."""
    meetings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for outcome in played:
        own = next(finish for finish in outcome.finishes if finish.player == player)
        for other in outcome.finishes:
            if other.player and own.opposes(other):
                ahead, behind = ahead_of(own, other), ahead_of(other, own)
                meetings[other.player].update(
                    played=1, ahead=int(ahead), behind=int(behind), level=int(ahead == behind)
                )
    return meetings


class StandingsForm(StrEnum):
    PROVISIONAL = "provisional"
    OFFICIAL = "official"
    """Leaves out matches with an open dispute or an unsettled finding."""

    def of(self, played: Sequence[Outcome]) -> Sequence[Outcome]:
        return [o for o in played if o.official] if self is StandingsForm.OFFICIAL else played
