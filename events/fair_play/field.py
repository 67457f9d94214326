"""The matches that are checked together, and who played in each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from events.club.sources import Sources
from events.history.league import LeagueHistory, people_in
from events.history.matches import MatchHistory, Sitter
from events.match.observations import Observation
from events.match.report import Status

T = TypeVar("T", bound=Observation)


class Seen(NamedTuple):
    match: MatchHistory
    people: Mapping[int, str]
    """By seat. An anonymous player and a no-show are nobody."""

    def person(self, seat: int) -> str:
        return self.people.get(seat, "")


@dataclass(frozen=True)
class Field:
    matches: Sequence[Seen]
    league: LeagueHistory | None = None
    """Plain logs have none, and so no recorders, penalties or seat changes."""
    from_spreadsheets: Collection[str] = ()
    confirmed: Mapping[str, Collection[int]] | None = None
    """The seats that have confirmed each match. Only the club's own server knows."""

    @classmethod
    def of_logs(cls, matches: Sequence[MatchHistory], person: Callable[[Sitter], str]) -> "Field":
        return cls(
            [Seen(m, {s.seat: person(s) for s in m.seated if not s.anonymous}) for m in matches]
        )

    @classmethod
    def of_a_league(
        cls, league: LeagueHistory, confirmed: Mapping[str, Collection[int]] | None = None
    ) -> "Field":
        club, matches = league.now.club, list(map(league.matches.__getitem__, league.its_own))
        sources = Sources(club)
        imported = {m.id for m in matches if sources.of(m.id, m.begun.position)}
        return cls([Seen(m, people_in(club, m)) for m in matches], league, imported, confirmed)

    @cached_property
    def played(self) -> list[Seen]:
        """Leaves out the matches that were removed, and those against bots."""
        stands = (one for one in self.matches if one.match.now.status is not Status.ANNULLED)
        return [one for one in stands if not one.match.now.against_bots]

    def observed(self, kind: type[T]) -> dict[tuple[str, str], list[tuple[Seen, T]]]:
        """Groups one kind of observation by the game's rules, and the player whom it is about."""
        found: defaultdict[tuple[str, str], list[tuple[Seen, T]]] = defaultdict(list)
        for seen in self.played:
            for one in seen.match.observations:
                if isinstance(one, kind) and (person := seen.person(one.player)):
                    found[seen.match.rules, person].append((seen, one))
        return found
