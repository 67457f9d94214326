"""Where a backup's log parts from the present one, and what going back to it would lose."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from sqlalchemy import Connection, select

from events.club.events import ClubEvent, Epoch, Erased, PhoneLinked, Published
from events.club.evidence import FileDeleted
from events.commands import club_log, club_states, clubs, confirmations, matches, tables
from events.messages import Message, say
from events.stamps import as_datetime
from events.store import log
from events.store.tables import events
from events.tournament.decisions import Begun, Sealed

_MOST_NAMED = 20


@dataclass(frozen=True, slots=True)
class Replaced:
    """One club in the data that a backup is to replace."""

    connection: Connection
    club_id: str
    kept: int
    """Up to this position, both have the same events."""
    head: int

    @classmethod
    def by(cls, copy: Connection, present: Connection, club_id: str) -> Self | None:
        """None if the present data does not have that club."""

        def differs(position: int) -> bool:
            query = select(events.c.leaf_hash).filter_by(club_id=club_id, position=position)
            return bool(copy.scalar(query) != present.scalar(query))

        if all(club.id != club_id for club in clubs.every(present)):
            return None
        head = log.head(present, club_id)
        # Each event holds its own time, so two logs that have parted never agree again.
        return cls(present, club_id, bisect_left(range(1, head + 1), True, key=differs), head)

    def later_streams(self) -> set[str]:
        later = (events.c.club_id == self.club_id, events.c.position > self.kept)
        return set(self.connection.scalars(select(events.c.stream_id).where(*later).distinct()))

    def has_as_much(self, copy: Connection, match_id: str) -> bool:
        return log.length(self.connection, match_id) >= log.length(copy, match_id)


@dataclass(slots=True)
class Losses:
    since: datetime | None = None
    """When the first event that would be lost was recorded."""
    lines: list[Message] = field(default_factory=list)
    matches: list[tuple[str, list[str]]] = field(default_factory=list)
    """The game and the players of the latest matches that would go or change."""

    @classmethod
    def of(cls, copy: Connection, present: Connection) -> Self:
        losses, known = cls(), {club.id for club in clubs.every(copy)}
        for club in clubs.every(present):
            replaced = Replaced.by(copy, present, club.id)
            if replaced and replaced.kept < replaced.head and not club.demo:
                if club.id not in known:
                    losses.lines.append(say("The whole club {name}.", name=club.name))
                losses._add(replaced)
        return losses

    def _add(self, replaced: Replaced) -> None:
        connection, club_id, kept = replaced.connection, replaced.club_id, replaced.kept
        [(first, _)] = club_log.entries(connection, club_id, kept, 1)
        self.since = min(filter(None, (self.since, as_datetime(first.time))))
        touched = set(map(confirmations.match_of, replaced.later_streams()))
        stored = select(tables.matches.c.id, tables.matches.c.position).filter_by(club_id=club_id)
        begun = {id: at for id, at in connection.execute(stored) if id in touched}
        if new := sum(position > kept for position in begun.values()):
            self.lines.append(say("Matches that were recorded since: {count}.", count=new))
        if changed := len(begun) - new:
            self.lines.append(
                say(
                    "Earlier matches that got a result, a move or a ruling since: {count}.",
                    count=changed,
                )
            )
        self._add_decisions(replaced)
        for id in sorted(begun, key=begun.__getitem__)[-_MOST_NAMED:]:
            match = matches.load(connection, id, 1)
            self.matches.append((str(match.game_name), [p.label for p in match.roster.players]))

    def _add_decisions(self, replaced: Replaced) -> None:
        connection, club_id = replaced.connection, replaced.club_id
        book, others = club_states.read(connection, club_id), 0
        for leaf in club_states.recorded_between(connection, club_id, replaced.kept, replaced.head):
            if isinstance(event := leaf.event, Begun):
                history = book.tournaments[event.league].history
                number = [one for one in history if isinstance(one, Begun)].index(event) + 1
                name = book.leagues[event.league].settings.name
                self.lines.append(say("Round {number} of {name}.", number=number, name=name))
            elif isinstance(event, Sealed):
                name = book.leagues[event.league].settings.name
                self.lines.append(say("The seal of {name}.", name=name))
            else:
                others += not _outlives_a_restore(event)
        if others:
            self.lines.append(
                say("Other changes, such as to players, leagues or seats: {count}.", count=others)
            )


def _outlives_a_restore(event: ClubEvent) -> bool:
    unpublishes = isinstance(event, Published) and not event.published
    return unpublishes or isinstance(event, Epoch | Erased | FileDeleted | PhoneLinked)
