"""A match that is kept replayed, so that one more move does not cost a whole replay."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from events.club.events import ClubEvent
from events.formats.amendments import Lineup
from events.formats.leaf import LeafReader, leaf_hash, require_numbered
from events.formats.lines import BadLine, MalformedLog
from events.formats.logs import judge
from events.formats.wire import Reader
from events.ledger.notes import Mark
from events.match.match import Match
from events.match.play import Event
from events.match.quota import Quota
from events.match.review import REVIEWS, Ruling
from events.match.rules import Impossible
from events.refusals import Malformed
from events.store.log import Stream


class Version(NamedTuple):
    """Where a stream stands. What was replayed from it is current while this is unchanged."""

    last_hash: bytes | None
    rewrites: Sequence[ClubEvent] = ()
    """The club's erasures and restores, which can change a match without adding to it."""

    @classmethod
    def at(cls, leaves: Sequence[bytes], rewrites: Sequence[ClubEvent] = ()) -> Self:
        return cls(leaf_hash(leaves[-1]) if leaves else None, rewrites)


class StoredMatch:
    """Holds a match as the log had it at one version, and the events that it has taken since."""

    def __init__(self, club_id: str, id: str, match: Match, version: Version) -> None:
        self.club_id, self.id, self.match = club_id, id, match
        self.is_contended = False
        """Whether another writer was seen here. The log is then asked before each judgement."""
        self.dealt: Any = None
        """What the dealer keeps with it."""
        self.note_stored(version)

    def note_stored(self, version: Version) -> None:
        self.version, self.stored = version, len(self.match.events)
        self.had_ended = self.match.replay.table.ended

    def note_appended(self, receipt: Mark) -> None:
        self.note_stored(self.version._replace(last_hash=receipt.hash))

    @property
    def new(self) -> Sequence[Event]:
        return self.match.events[self.stored :]

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.match.game, self.match.roster)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Gives the number of each event that has an id."""
        return {event.id: n for n, event in enumerate(self.match.events, 1) if event.id}

    @cached_property
    def _quota(self) -> Quota:
        return Quota(self.match.events)

    def judge(self, events: Sequence[Event], lines: Sequence[int], accept_irregular: bool) -> None:
        for line, event in zip(lines, events, strict=True):
            try:
                self._quota.take(event)
                if type(event) is Ruling and event.amends:
                    raise Malformed(
                        "Only an edit can amend a stored match. Use its /edit.", "amends"
                    )
            except Malformed as error:
                raise MalformedLog(BadLine(line, error)) from None
        judge(self.match, events, lines, accept_irregular)
        first = len(self.match.events) - len(events) + 1
        self.numbers.update((event.id, n) for n, event in enumerate(events, first) if event.id)

    def forget_counts(self) -> None:
        """Resets the counts, after the match has taken events other than through `judge`."""
        for name in ("numbers", "_quota"):
            vars(self).pop(name, None)

    def catch_up(self, stream: Stream, rewrites: Sequence[ClubEvent]) -> bool:
        """Applies the plays that are new. After False, the match must be replayed afresh."""
        if Version.at(stream.leaves[self.stored - 1 : self.stored], rewrites) != self.version:
            return False
        reader = LeafReader(Lineup(self.match.game, self.match.roster), stream.texts)
        require_numbered(new := reader.read(stream.leaves[self.stored :]), self.stored + 1)
        # Each review replays the match by itself, so one replay is quicker than several of them.
        if any(type(leaf.event) in REVIEWS for leaf in new):
            return False
        try:
            for leaf in new:
                self.match.accept(leaf.event)
        except Impossible:
            return False
        self.forget_counts()
        self.note_stored(Version.at(stream.leaves, rewrites))
        return True
