"""Where a backup's log parts from the present one, and what going back to it would lose."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Self

from sqlalchemy import Connection, select

from events.club.events import ClubEvent, Epoch, Erased, PhoneLinked, Published
from events.club.evidence import FileDeleted
from events.club.state import ClubState
from events.commands.club import clubs
from events.commands.players import players
from events.messages import Message, say
from events.stamps import as_datetime
from events.store import log, schema
from events.store.repository import Repository
from events.store.schema import events
from events.tournament.decisions import Begun, Changed, Sealed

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

        def differs(position: int) -> bool:
            query = select(events.c.leaf_hash).filter_by(club_id=club_id, position=position)
            return bool(copy.scalar(query) != present.scalar(query))

        if all(club.id != club_id for club in clubs.every(present)):
            return None
        head = log.head(present, club_id)
        # Each event holds its own time, so two logs that have parted never agree again.
        return cls(present, club_id, bisect_left(range(1, head + 1), True, key=differs), head)

    def later_streams(self) -> set[str]:
        return set(log.streams_between(self.connection, self.club_id, self.kept, self.head))

    @property
    def repo(self) -> Repository:
        return Repository(self.connection, self.club_id)

    def has_as_much(self, copy: Connection, match_id: str) -> bool:
        return log.length(self.connection, match_id) >= log.length(copy, match_id)


class LostMatch(NamedTuple):
    game: str
    players: list[str]
    table: Message | None


@dataclass(slots=True)
class Losses:
    since: datetime | None = None
    """When the first event that would be lost was recorded."""
    lines: list[Message] = field(default_factory=list)
    matches: list[LostMatch] = field(default_factory=list)
    """The latest of those that would go or change."""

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
        repo, kept = replaced.repo, replaced.kept
        [(first, _)] = repo.entries(kept, 1)
        self.since = min(filter(None, (self.since, as_datetime(first.time))))
        touched = set(map(log.match_of, replaced.later_streams()))
        stored = select(*schema.matches.c["id", "position"]).filter_by(club_id=repo.club_id)
        begun = {id: at for id, at in repo.connection.execute(stored) if id in touched}
        if new := sum(position > kept for position in begun.values()):
            self.lines.append(say("Matches that were recorded since: {count}.", count=new))
        if changed := len(begun) - new:
            line = say(
                "Earlier matches that got a result, a move or a ruling since: {count}.",
                count=changed,
            )
            self.lines.append(line)
        self._add_decisions(replaced)
        for id in sorted(begun, key=begun.__getitem__)[-_MOST_NAMED:]:
            match = repo.match(id)
            seated = [player.label for player in match.roster.players]
            self.matches.append(LostMatch(str(match.game_name), seated, _table_of(repo.club, id)))

    def _add_decisions(self, replaced: Replaced) -> None:
        repo, entries, others = replaced.repo, {}, 0
        names = players.names(repo)
        for leaf in repo.club_events_between(replaced.kept, replaced.head):
            if line := _worth_a_line(repo.club, leaf.event):
                self.lines.append(line)
            elif isinstance(leaf.event, Changed):
                entries[leaf.event.entry] = names[leaf.event.entry]
            else:
                others += not _outlives_a_restore(leaf.event)
        if entries:
            self.lines.append(
                say("The arrival or departure of {players}.", players=list(entries.values()))
            )
        if others:
            self.lines.append(
                say("Other changes, such as to players, leagues or seats: {count}.", count=others)
            )


def _table_of(club: ClubState, match_id: str) -> Message | None:
    if not (day := club.tournament_of.get(match_id)):
        return None
    round, table = day.table_of(match_id)
    if round.stages_left == 1:
        return say("The final, table {table}", table=table)
    return say("Round {number}, table {table}", number=round.number, table=table)


def _worth_a_line(club: ClubState, event: ClubEvent) -> Message | None:
    if not isinstance(event, Begun | Sealed | Published) or not event.league:
        return None
    name = club.leagues[event.league].settings.name
    if isinstance(event, Published):
        return say("The publishing of {name}.", name=name) if event.published else None
    if isinstance(event, Sealed):
        return say("The seal of {name}.", name=name)
    day = club.tournaments[event.league]
    round = day.rounds[[one for one in day.history if isinstance(one, Begun)].index(event)]
    if round.stages_left == 1:
        return say("The final of {name}.", name=name)
    return say("Round {number} of {name}.", number=round.number, name=name)


def _outlives_a_restore(event: ClubEvent) -> bool:
    unpublishes = isinstance(event, Published) and not event.published
    return unpublishes or isinstance(event, Epoch | Erased | FileDeleted | PhoneLinked)
