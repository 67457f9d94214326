"""What a stretch of a club's log can have changed in its leagues."""

from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import Connection, select

from events.club.events import (
    WITHOUT_EFFECT_ON_STANDINGS,
    Absent,
    Adjusted,
    ClubEvent,
    Counted,
    Erased,
    Imported,
    Merged,
    Relinked,
    Revoked,
    Superseded,
    Unmerged,
)
from events.club.state import ClubState
from events.commands import club_states, identities, tables
from events.commands.matches import one_of
from events.tournament.decisions import Called, ClockSet, Extended
from projections.engine.bookmarks import streams_between

_HARMLESS = (*WITHOUT_EFFECT_ON_STANDINGS, Called, ClockSet, Extended)


@dataclass(slots=True)
class Bearing:
    matches: set[str] = field(default_factory=set)
    """Those whose outcome, or whose place in a league, may have changed."""
    adjusted: set[str] = field(default_factory=set)
    afresh: set[str] = field(default_factory=set)
    """The leagues in which anything may have changed."""

    @classmethod
    def between(
        cls, connection: Connection, book: ClubState, club_id: str, origin: int, target: int
    ) -> Self:
        if origin <= 0:
            return cls(afresh=set(book.leagues))
        streams = set(connection.scalars(streams_between(club_id, origin, target).distinct()))
        bearing = cls(set(connection.scalars(select(tables.matches.c.id).where(one_of(streams)))))
        for leaf in club_states.recorded_between(connection, club_id, origin, target):
            bearing._add(connection, book, leaf.event)
        bearing.matches.update(list(map(book.standing, bearing.matches)))
        return bearing

    def _add(self, connection: Connection, book: ClubState, event: ClubEvent) -> None:
        match event:
            case Counted() | Relinked() | Absent():
                self.matches.add(event.match)
            case Superseded():
                self.matches.update((event.match, event.by))
            case Imported():
                self.matches.update(event.also, event.dropped)
            case Erased():
                self.matches.update(event.matches)
                self.adjusted |= {one.league for one in book.adjustments.values()}
            case Merged() | Unmerged():
                self.matches.update(connection.scalars(identities.matches_of(book, event.player)))
                records = book.records_of(event.player)
                self.adjusted |= {
                    a.league for a in book.adjustments.values() if a.player in records
                }
                self.afresh |= {t.id for t in book.tournaments.values() if records & {*t.entry_of}}
            case Adjusted() | Revoked():
                self.adjusted.add(book.league_of(event) or "")
            case _ if not isinstance(event, _HARMLESS):
                league = book.league_of(event)
                self.afresh.update([league] if league else book.leagues)
