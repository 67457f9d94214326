"""Which of a club's own events one league's table depends on. Its bundle holds no others."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from events.club import events
from events.club.events import ClubEvent
from events.club.evidence import AboutAMatch
from events.club.game_list import GameListed
from events.club.seasons import SeasonEnded, SeasonReopened
from events.club.sources import Sources
from events.club.state import ClubState
from events.tournament.decisions import Changed, Planned, Reopened, Reversed, Sealed

_GIVE_THE_FINAL_PLACES = (events.LeagueSet, Planned, Sealed, Reopened, SeasonEnded, SeasonReopened)


def needed_by(
    league_id: str,
    history: Sequence[ClubEvent],
    matches: Mapping[str, int],
    links: Iterable[str],
    private: Collection[str] = (),
) -> list[bool]:
    """Says of each event whether it is needed. `matches` has positions, and `links` their players.

    Of a circuit's `private` stages, only what gives their final places is needed.
    """
    club = ClubState(history)
    leagues = {league_id, *(stage.league for stage in club.circuits.get(league_id, ()))}
    own = [event for event in history if club.league_of(event) in leagues]
    named = {event.player for event in own if isinstance(event, events.Adjusted)}
    named |= {id for e in own if isinstance(e, Changed) for id in (e.entry, e.substitute) if id}
    named |= {row.player for e in own if isinstance(e, SeasonEnded) for row in e.table}
    named |= {row.entry for e in own if isinstance(e, Sealed) for row in e.table}
    replaced = {(e.league, e.entry) for e in own if isinstance(e, Changed) and e.substitute}
    named |= {player for (match, _), player in club.relinked.items() if match in matches}
    people = _with_their_duplicates(named.union(links), history)
    sources = Sources(club)
    of_any = club.leagues[league_id].settings.all_imports
    imports = {id for id, one in club.imports.items() if of_any or one.league == league_id}
    imports |= {source.id for match in matches.items() if (source := sources.of(*match))}
    lineages = {id for match in matches.items() for id in club.lineage(*match)[0]}

    def is_needed(event: ClubEvent) -> bool:
        match event:
            case events.ZoneSet() | events.Epoch() | GameListed():
                return True
            case events.Merged() | events.Unmerged():
                return event.player in people
            case events.Relinked() | events.Absent() | AboutAMatch():
                return event.match in matches
            case events.Unwitnessed() | events.Approved():
                return event.match in matches
            case events.Superseded():
                return event.by in lineages
            case events.Imported() | events.Withdrawn():
                return event.id in imports
        if club.league_of(event) not in private:
            return club.league_of(event) in leagues
        if isinstance(event, Changed | Reversed):
            return (event.league, event.entry) in replaced
        return isinstance(event, _GIVE_THE_FINAL_PLACES)

    return list(map(is_needed, history))


def _with_their_duplicates(players: Collection[str], history: Iterable[ClubEvent]) -> set[str]:
    pairs = [{e.player, e.into} for e in history if isinstance(e, events.Merged)]
    found = set(players)
    while more := {id for pair in pairs if pair & found for id in pair} - found:
        found |= more
    return found
