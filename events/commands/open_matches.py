"""A match as its writer holds it, ready to judge the next event."""

from collections.abc import Sequence
from functools import cached_property

from events.club.events import ClubEvent
from events.commands.replayed_matches import ReplayedMatch
from events.formats.wire import Reader
from events.match.match import Match
from events.match.play import Event
from events.match.quota import Quota
from events.match.rules import Finding


class OpenMatch:
    def __init__(self, club_id: str, match: Match, rewrites: Sequence[ClubEvent] = ()) -> None:
        self.club_id = club_id
        self.match = match
        self.rewrites = rewrites
        """As in the club's state when the match was read."""
        self.shared: ReplayedMatch | None = None
        """Set once another writer is seen at this match. Its events are then read first."""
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
