"""A league's table at any position of its club's log."""

from bisect import bisect_left
from collections import deque
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

from events.club import finals
from events.club.circuits import stages_played
from events.club.events import WITHOUT_EFFECT_ON_STANDINGS, Adjusted, ClubEvent, Imported, Revoked
from events.club.membership import Membership
from events.club.reports import Summary
from events.club.state import ClubState
from events.effort import pause
from events.formats.leaf import Leaf
from events.formats.tables import shown
from events.history.matches import MatchHistory, Sitter, Step
from events.league.outcomes import Outcome, in_order_played
from events.league.running_table import RunningTable


class Rank(NamedTuple):
    rank: int | None
    points: float


def who_is(club: ClubState, match_id: str, sitter: Sitter) -> str | None:
    """An anonymous player and a no-show are nobody."""
    came = (match_id, sitter.seat) not in club.absent
    return club.who_sat(match_id, sitter.seat, sitter.link) if came else None


class LeagueHistory:
    """`own` is the club's own events, and `matches` holds any that may ever have counted."""

    def __init__(
        self, league_id: str, own: Sequence[Leaf[ClubEvent]], matches: Sequence[MatchHistory]
    ) -> None:
        self.id, self.own = league_id, own
        self.matches = {match.id: match for match in matches}
        self.withheld = 0
        """How many matches that once counted are left out."""

    def of_what_counts(self) -> "LeagueHistory":
        """Leaves out the matches that no longer count, and so are no longer public through it."""
        kept = {outcome.match for outcome in self.now.played}
        if self.id in self.now.club.tournaments or kept.issuperset(self.its_own):
            return self
        history = LeagueHistory(
            self.id, self.own, [m for m in self.matches.values() if m.id in kept]
        )
        history.withheld = len(self.its_own) - len(history.matches)
        return history

    @cached_property
    def in_order(self) -> list[tuple[int, Leaf[ClubEvent] | tuple[MatchHistory, Step]]]:
        """Lists all by position. An import's matches come with the event that records it."""
        ends = sorted(
            (event.last, event.first, leaf.position)
            for leaf in self.own
            if isinstance(event := leaf.event, Imported) and event.matches
        )
        found: list[tuple[int, Leaf[ClubEvent] | tuple[MatchHistory, Step]]] = [
            (leaf.position, leaf) for leaf in self.own
        ]
        for match in self.matches.values():
            at = bisect_left(ends, (begun := match.begun.position,))
            imported = ends[at][2] if at < len(ends) and ends[at][1] <= begun else 0
            found += ((max(imported, step.stamp.position), (match, step)) for step in match.steps)
        return sorted(found, key=lambda one: one[0])

    @cached_property
    def its_own(self) -> list[str]:
        """Lists the matches that are the league's now, or ever were, oldest first."""
        club = self.now.club
        if self.id in self.matches or self.id in club.circuits:
            return list(self.matches)
        if day := club.tournaments.get(self.id):
            found = day.matches_ever
        else:
            others, then = (
                self.matches.keys() - {one.match for one in self.now.played},
                Moment(self),
            )
            for position, one in self.in_order:
                if isinstance(one, tuple):
                    changed = {one[0].id} & others
                else:
                    changed = others if _can_change_what_counts(club, self.id, one.event) else set()
                others -= {id for id in changed if then.go_to(position).counts(id)}
            found = self.matches.keys() - others
        return [id for id in self.matches if id in found]

    def position_at(self, time: int) -> int:
        """Finds the last position that bears on the league, up to a time in milliseconds."""
        stamps = (
            (position, one[1].stamp.time if isinstance(one, tuple) else one.time)
            for position, one in self.in_order
        )
        return max((position for position, recorded in stamps if recorded <= time), default=0)

    def at(self, position: float = inf) -> "Moment":
        return Moment(self).go_to(position)

    @cached_property
    def now(self) -> "Moment":
        return self.at()


def _can_change_what_counts(club: ClubState, league_id: str, event: ClubEvent) -> bool:
    is_its_own = club.league_of(event) in (league_id, None)
    return is_its_own and not isinstance(event, (*WITHOUT_EFFECT_ON_STANDINGS, Adjusted, Revoked))


class Moment:
    """How the league stood at one position. It moves only forwards."""

    def __init__(self, history: LeagueHistory) -> None:
        self.club, self._id, self._matches = ClubState(), history.id, history.matches
        self.time = 0
        """When the last event before it was recorded."""
        self._to_come = deque(history.in_order)
        self._summaries: dict[str, Summary] = {}
        self._stale: set[str] = set()
        self._finished: dict[str, Outcome] = {}
        self._counted: dict[str, Outcome] = {}
        self._table: RunningTable | None = None
        self._ranks: dict[str, Rank] | None = None

    def go_to(self, position: float) -> "Moment":
        while self._to_come and self._to_come[0][0] <= position:
            _, next_ = self._to_come.popleft()
            if isinstance(next_, tuple):
                match, step = next_
                self._summaries[match.id], self._ranks = step.after, None
                self._stale.add(match.id)
                self.time = step.stamp.time
            else:
                self.time = next_.time
                self.club.evolve(next_.event)
                if _can_change_what_counts(self.club, self._id, next_.event):
                    self._stale, self._table, self._ranks = set(self._summaries), None, None
                elif not isinstance(next_.event, WITHOUT_EFFECT_ON_STANDINGS):
                    self._ranks = None
        return self

    @property
    def played(self) -> list[Outcome]:
        """Lists the matches that counted, or a circuit's stages."""
        if self._id in self.club.circuits:
            return stages_played(self.club, self._id)
        self._count(self._stale)
        return sorted(self._counted.values(), key=self._begun)

    def counts(self, match_id: str) -> bool:
        self._count(self._stale & {match_id})
        return match_id in self._counted

    def _count(self, stale: set[str]) -> None:
        club = self.club
        if not (stale and (league := club.leagues.get(self._id))):
            return
        for id in stale:
            self._counted.pop(id, None)
            self._finished.pop(id, None)
            if outcome := self._summaries[id].outcome(club, id, self._matches[id].begun.time):
                self._finished[id] = outcome
        fresh = (self._finished[id] for id in stale if id in self._finished)
        counted = Membership(club, league).counted((one, self._begun(one)) for one in fresh)
        self._counted |= {one.match: one for one in counted}
        self._stale.difference_update(list(stale))

    def _begun(self, outcome: Outcome) -> int:
        return self._matches[outcome.match].begun.position

    @property
    def ranks(self) -> Mapping[str, Rank]:
        """Gives each player's rank. Once a tournament's final has begun, that decides the order."""
        if self._ranks is None:
            self._ranks = self._after_a_final() if self.has_a_final else self.before_any_final()
        return self._ranks

    @property
    def has_a_final(self) -> bool:
        day = self.club.tournaments.get(self._id)
        return bool(day and day.final and day.final.matches)

    def before_any_final(self) -> dict[str, Rank]:
        if not (league := self.club.leagues.get(self._id)):
            return {}
        pause()
        self._table = self._table or RunningTable(league.settings.scoring, by_day=False)
        self._table.follow(in_order_played(self.played), self.club.adjustments_of(league))
        rows = self._table.rows
        return {row.season.player: Rank(row.place, shown(row.season.points)) for row in rows}

    def _after_a_final(self) -> dict[str, Rank]:
        club, day = self.club, self.club.tournaments[self._id]
        ranked = finals.qualifiers(club, day, self.played)
        return {
            club.person(one.entry.player): Rank(rank, shown(one.points))
            for rank, one in finals.final_table(club, day, ranked, self._finished)
        }
