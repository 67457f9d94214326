"""Reads one club's state, matches and events from its log."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
from sqlalchemy import Connection, String, bindparam, select

from events.club.confirmations import Confirmed
from events.club.events import ClubEvent, Epoch, Erased
from events.club.state import ClubState
from events.formats.holders import is_an_amendment
from events.formats.leaf import Leaf, LeafReader, club_leaf_reader, replay, require_numbered
from events.match.match import Match
from events.match.play import Event
from events.store import log, matches
from events.store.cache import cache_of
from events.store.database import appended_by
from events.store.driver import Prepared
from events.store.locks import Busy
from events.store.log import Stream
from events.store.matches import MatchRecord
from events.store.schema import dealt_tables
from events.store.stored_match import StoredMatch, Version

T = TypeVar("T")

_OWN, _MATCH = (log.last_hash(bindparam(name, type_=String)) for name in ("club", "match"))
_LAST_OWN, _LAST_OF_BOTH = Prepared(select(_OWN)), Prepared(select(_OWN, _MATCH))
_DUE = Prepared(select(dealt_tables.c.due).filter_by(id=bindparam("match")))
_CONFIRMATION = msgspec.json.Decoder(Leaf[Confirmed])
_SECONDS_FOR_A_TURN = 0.25
_NO_EVENTS = Version(None), ClubState().freeze()


class Entry(NamedTuple):
    leaf: Leaf[Any]
    match: str | None
    """None for one of the club's own events."""


class Repository:
    def __init__(self, connection: Connection, club_id: str) -> None:
        self.connection, self.club_id = connection, club_id
        self._cache = cache_of(connection.engine)

    @cached_property
    def club(self) -> ClubState:
        """Gives the club's state as it was when first asked for. Threads share it, frozen."""
        # The cache is asked before the log, so that what it gives is not ahead of this reader.
        kept = self._cache.share(self.club_id)
        return self._club_at(kept, Version(_LAST_OWN.value(self.connection, club=self.club_id)))

    def _club_at(self, kept: tuple[Version, ClubState] | None, wanted: Version) -> ClubState:
        version, club = kept or _NO_EVENTS
        if version == wanted:
            return club
        leaves = log.leaves(self.connection, self.club_id, club.events or 1)
        new = self._club_leaves(leaves[bool(club.events) :])
        is_rewritten = any(isinstance(leaf.event, Erased | Epoch) for leaf in new)
        if club.events and (is_rewritten or Version.at(leaves[:1]) != version):
            return self._club_at(None, wanted)
        require_numbered(new, club.events + 1)
        club = club.draft()
        for leaf in new:
            club.evolve(leaf.event)
        club.freeze()
        # Other threads must not be given events that this transaction may yet roll back.
        if (self.club_id, self.club_id) not in appended_by(self.connection):
            self._cache.keep(self.club_id, (Version.at(leaves), club), club.events)
        return club

    def head(self) -> int:
        return log.head(self.connection, self.club_id)

    def club_events(self, after: int = 0, last: int | None = None) -> list[Leaf[ClubEvent]]:
        return self._club_leaves(log.leaves(self.connection, self.club_id, after + 1, last))

    def club_events_between(self, origin: int, target: int) -> list[Leaf[ClubEvent]]:
        """Reads those that are after the position `origin`, and not after `target`."""
        return self._club_leaves(log.own_between(self.connection, self.club_id, origin, target))

    def _club_leaves(self, leaves: Sequence[bytes]) -> list[Leaf[ClubEvent]]:
        texts = log.texts_in(self.connection, self.club_id, leaves)
        return list(map(club_leaf_reader(texts), leaves))

    def entries(self, after: int, limit: int) -> list[Entry]:
        """Reads the whole log by position, across its streams."""
        found: list[Entry] = []
        spans = log.streams_between(self.connection, self.club_id, after, after + limit)
        for id, (first, last) in spans.items():
            match_id = None if id == self.club_id else log.match_of(id)
            leaves: Iterable[Leaf[Any]]
            if not match_id:
                leaves = self.club_events(first - 1, last)
            elif id == match_id:
                leaves = self.match_events(id, first - 1, last - first + 1)
            else:
                leaves = map(_CONFIRMATION.decode, log.leaves(self.connection, id, first, last))
            found += (Entry(leaf, match_id) for leaf in leaves)
        return sorted(found, key=lambda entry: entry.leaf.position)

    def require_match(self, match_id: str) -> MatchRecord:
        if not (match := matches.find(self.connection, match_id)) or match.club_id != self.club_id:
            raise matches.no_such_match()
        return match

    def match(self, match_id: str, at: int | None = None) -> Match:
        """Replays the match afresh, after `at` events or after all."""
        return replay(*log.stream(self.connection, match_id, at)[1:])

    def match_events(self, id: str, after: int = 0, limit: int | None = None) -> list[Leaf[Event]]:
        leaves = log.leaves(
            self.connection, id, after + 1, None if limit is None else after + limit
        )
        if not leaves:
            return []
        last = after if after and matches.has_a_mended_start(self.connection, id) else 1
        first, *earlier = log.leaves(self.connection, id, last=last) if after else leaves[:1]
        amendments = list(filter(is_an_amendment, earlier))
        reader = LeafReader.of(first, log.texts_of(self.connection, id))
        return reader.read([*amendments, *leaves])[len(amendments) :]

    def is_being_dealt(self, match_id: str) -> bool:
        return _DUE.value(self.connection, match=match_id) is not None

    def is_current(self, stored: StoredMatch) -> bool:
        """Holds the match's version against the log, and reads the club in the same query."""
        kept = self._cache.share(self.club_id)
        [(own, last)] = _LAST_OF_BOTH.rows(self.connection, club=self.club_id, match=stored.id)
        if "club" not in vars(self):
            self.club = self._club_at(kept, Version(own))
        return stored.version == Version(last, self.club.rewrites)

    def streams(self, ids: Collection[str]) -> Iterator[Stream]:
        self.club  # noqa: B018  An erasure between the two reads must show as a change.
        return log.whole_streams(self.connection, ids)

    def stored_match(self, stream: Stream | str, kept: StoredMatch | None = None) -> StoredMatch:
        """Brings a kept match up to date, or else replays it."""
        rewrites = self.club.rewrites
        stream = log.stream(self.connection, stream) if isinstance(stream, str) else stream
        if kept and kept.catch_up(stream, rewrites):
            return kept
        match, version = replay(*stream[1:]), Version.at(stream.leaves, rewrites)
        return StoredMatch(self.club_id, stream.id, match, version)

    @contextmanager
    def borrowed(self, stream: Stream) -> Iterator[Match]:
        """Lends the match to this thread alone, and keeps it for the next while it is running."""
        stored = self.stored_match(stream, self._cache.borrow(key := ("reader", stream.id)))
        yield stored.match
        if not stored.had_ended:
            self._cache.keep(key, stored, stored.stored)

    def shared(
        self,
        match_ids: Iterable[str],
        read: Callable[[Stream], T],
        ending: str = "",
        events_to_a_unit: int = 1,
    ) -> dict[str, T]:
        """Gives what `read` makes of each match, for threads to share. It reads only changes.

        A value that keeps little of its match takes a unit of the cache for several events.
        """
        id, rewrites = matches.ID, self.club.rewrites
        query = select(id, log.last_hash(id + ending)).where(matches.one_of(match_ids))
        found: dict[str, Any] = {}
        due = []
        for match_id, last in self.connection.execute(query).all():
            version, value = self._cache.share((read, match_id)) or (Version(None, rewrites), None)
            if version != Version(last, rewrites):
                due += [match_id + ending] if last else []
            elif last:
                found[match_id] = value
        for stream in log.whole_streams(self.connection, due) if due else ():
            found[match_id := log.match_of(stream.id)] = value = read(stream)
            kept = Version.at(stream.leaves, rewrites), value
            self._cache.keep((read, match_id), kept, ceil(len(stream.leaves) / events_to_a_unit))
        return found

    def remembered(self, id: str, version: object, work_out: Callable[[], T], weight: int) -> T:
        """Keeps what was worked out from shared values, for as long as their version stays."""
        with ExitStack() as turn:
            with suppress(Busy):  # The thread that has the turn may be a stranger's, made to rest.
                turn.enter_context(self._cache.working_out.take(id, _SECONDS_FOR_A_TURN))
            if not (kept := self._cache.share(("remembered", id))) or kept[0] != version:
                self._cache.keep(("remembered", id), kept := (version, work_out()), weight)
        return cast(T, kept[1])

    def confirmations(self, *match_ids: str) -> Mapping[str, Sequence[Confirmed]]:
        """Reads all that were given for each match, voided ones too."""
        return defaultdict(tuple, self.shared(match_ids, _confirmations, log.CONFIRMATIONS))


def _confirmations(stream: Stream) -> Sequence[Confirmed]:
    return [_CONFIRMATION.decode(leaf).event for leaf in stream.leaves]
