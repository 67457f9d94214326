"""Matches kept replayed in memory, so that an append costs one event and not a whole replay."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property

from events.formats.wire import Reader
from events.league.book import ClubEvent
from events.match.match import Match
from events.match.play import Event
from events.match.quota import Quota
from events.match.rules import Finding


class OpenMatch:
    def __init__(self, club_id: str, match: Match, rewrites: Sequence[ClubEvent] = ()) -> None:
        self.club_id = club_id
        self.match = match
        self.rewrites = rewrites
        """As in the club's book when the match was read."""
        self.numbers: dict[str, int] = {e.id: n for n, e in enumerate(match.events, 1) if e.id}
        self._quota = Quota(match.events)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.match.game, self.match.roster)

    def __len__(self) -> int:
        return len(self.match.events)

    def accept(self, event: Event) -> Sequence[Finding]:
        self._quota.take(event)
        findings = self.match.accept(event)
        if event.id:
            self.numbers[event.id] = len(self)
        return findings


class OpenMatches:
    """Judging changes an open match, so it is taken out first, and put back only once stored."""

    def __init__(self, most: int = 256) -> None:
        self._most = most
        self._open: OrderedDict[str, OpenMatch] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, match_id: str) -> OpenMatch | None:
        with self._lock:
            return self._open.pop(match_id, None)

    def put(self, match_id: str, match: OpenMatch) -> None:
        with self._lock:
            self._open[match_id] = match
            if len(self._open) > self._most:
                self._open.popitem(last=False)
