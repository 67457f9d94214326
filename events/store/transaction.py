"""The transactions through which every event is appended."""

from sqlalchemy import Connection

from events.club.confirmations import Confirmed
from events.club.events import ClubEvent, Unwitnessed
from events.club.permissions import (
    Addition,
    needs_approval,
    require_may_append,
    require_may_record,
    require_open,
)
from events.club.roles import DEALER, Recorder
from events.formats.logs import Log
from events.ledger.notes import Mark
from events.match.review import Undo
from events.messages import say
from events.refusals import Conflict
from events.stamps import new_id, now
from events.store import indexes, log
from events.store.locks import Overtaken
from events.store.log import PendingEvents
from events.store.repository import Repository
from events.store.stored_match import StoredMatch


class NewMatch:
    """A match that has been judged, and whose players are linked to the club's.

    `facts` go into its first leaf, where only Tablelog can put them.
    """

    __slots__ = ("addition", "entries", "id", "start")

    def __init__(self, judged: Log, id: str | None = None, **facts: object) -> None:
        self.id, self.start = id or new_id(), judged.start
        self.addition = Addition(self.id, judged.game, judged.roster, judged.events)
        self.entries = PendingEvents(self.id, 0).add(judged.events)
        self.entries.opening = self.entries.writer.opening(judged.game, judged.roster) | facts

    @property
    def position(self) -> int:
        return self.entries.receipt.number - len(self.entries.events) + 1


class MatchTransaction(Repository):
    """Begins matches and appends to them. Only `append` may be called before the club is locked."""

    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        super().__init__(connection, recorder.club_id)
        self.recorder = recorder

    def begin(self, *new: NewMatch) -> list[str]:
        for match in new:
            require_may_append(self.club, self.recorder, match.addition, now())
        self._write(*(match.entries for match in new))
        indexes.add_matches(self.connection, [match.entries for match in new])
        return [match.id for match in new]

    def open(self, match_id: str, expect: int | None = None) -> StoredMatch:
        """Replays a match that is to be changed. `expect` is how many events the caller saw."""
        self.require_match(match_id)
        require_open(self.club, match_id)
        stored = self.stored_match(match_id)
        if expect not in (None, stored.stored):
            raise Conflict(
                "The match has changed since you saw it. Look again, and then mend it.",
                on_a_page=say(
                    "Someone else has changed this match. "
                    "See how it stands now, before you save again."
                ),
                details={"events": stored.stored},
            )
        return stored

    def append(self, stored: StoredMatch) -> Mark:
        """Stores the events that the match has taken since it was read, or raises Overtaken."""
        position = log.reserve(self.connection, self.club_id, len(new := stored.new))
        if not self.is_current(stored):
            raise Overtaken
        if not new:
            return Mark(position - 1, stored.version.last_hash or b"")
        require_may_append(self.club, self.recorder, self._addition(stored), now())
        entries = PendingEvents(stored.id, stored.stored).add(new)
        log.append(self.connection, self.recorder, position, entries)
        if indexes.mends_the_start(entries.events):
            indexes.follow_the_start(self.connection, stored.id)
        return entries.receipt

    def _addition(self, stored: StoredMatch) -> Addition:
        id, match = stored.id, stored.match
        is_dealt = match.first_start.commitment and self.recorder.id != DEALER
        looks_back = stored.had_ended or Undo in map(type, stored.new)
        return Addition(
            id,
            match.game,
            match.roster,
            match.events,
            stored.stored,
            stored.had_ended,
            is_being_dealt=bool(is_dealt) and self.is_being_dealt(id),
            recorded=self.match_events(id) if looks_back else (),
            confirmations=self.confirmations(id)[id] if stored.had_ended else (),
        )

    def confirm(self, match_id: str, *given: Confirmed) -> None:
        require_open(self.club, match_id)
        stream = match_id + log.CONFIRMATIONS
        self._write(PendingEvents(stream, log.length(self.connection, stream), "stream").add(given))

    def _write(self, *streams: PendingEvents) -> None:
        if count := sum(len(entries.events) for entries in streams):
            position = log.reserve(self.connection, self.club_id, count)
            log.append(self.connection, self.recorder, position, *streams)


class ClubTransaction(MatchTransaction):
    """Locks a club, so that its state stays true until commit, and records its own events too."""

    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        log.lock(connection, recorder.club_id)
        super().__init__(connection, recorder)
        self.club = self.club.draft()

    def begin(self, *new: NewMatch) -> list[str]:
        ids = super().begin(*new)
        for match in new:
            if needs_approval(self.club, self.recorder, match.start):
                self.record(Unwitnessed(match=match.id))
        return ids

    def record(self, event: ClubEvent) -> None:
        require_may_record(self.club, event)
        self._write(PendingEvents(self.club_id, self.club.events, "club").add([event]))
        self.club.evolve(event)
        indexes.follow(self.connection, self.club_id, event)
