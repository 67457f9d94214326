"""The matches that are checked together, and who played in each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from events.club.sources import Sources
from events.history.league import LeagueHistory, who_is
from events.history.matches import MatchHistory, Sitter
from events.match.observations import Observation
from events.match.report import Status

T = TypeVar("T", bound=Observation)


class Seen:
    def __init__(self, match: MatchHistory, who_is: Callable[[Sitter], str | None]) -> None:
        self.match, self._who_is = match, who_is
        self.people = self.among(match.seated)

    def among(self, seated: Sequence[Sitter]) -> dict[int, str]:
        """Gives the people by seat. An anonymous player and a no-show are nobody."""
        return {one.seat: person for one in seated if (person := self._who_is(one))}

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
        return cls([Seen(m, lambda s: None if s.anonymous else person(s)) for m in matches])

    @classmethod
    def of_a_league(
        cls, league: LeagueHistory, confirmed: Mapping[str, Collection[int]] | None = None
    ) -> "Field":
        club, matches = league.now.club, list(map(league.matches.__getitem__, league.its_own))
        sources = Sources(club)
        imported = {m.id for m in matches if sources.of(m.id, m.begun.position)}
        seen = [Seen(m, partial(who_is, club, m.id)) for m in matches]
        return cls(seen, league, imported, confirmed)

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
