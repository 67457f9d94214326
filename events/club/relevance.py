"""Which of a club's own events one league's table depends on. Its bundle holds no others."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from events.club import events
from events.club.events import ClubEvent
from events.club.evidence import AboutAMatch
from events.club.sources import Sources
from events.club.state import ClubState
from events.tournament.decisions import Changed


def needed_by(
    league_id: str, history: Sequence[ClubEvent], matches: Mapping[str, int], links: Iterable[str]
) -> list[bool]:
    """For each event. `matches` has the position of each of its own, and `links` their players."""
    book = ClubState(history)
    own = [event for event in history if book.league_of(event) == league_id]
    named = {event.player for event in own if isinstance(event, events.Adjusted)}
    named |= {id for e in own if isinstance(e, Changed) for id in (e.entry, e.substitute) if id}
    named |= {player for (match, _), player in book.relinked.items() if match in matches}
    people = _with_their_duplicates(named.union(links), history)
    sources = Sources(book)
    imports = {id for id, one in book.imports.items() if one.league == league_id}
    imports |= {source.id for match in matches.items() if (source := sources.of(*match))}
    lineages = {id for match in matches.items() for id in book.lineage(*match)[0]}

    def is_needed(event: ClubEvent) -> bool:
        match event:
            case events.ZoneSet() | events.Epoch():
                return True
            case events.Merged() | events.Unmerged():
                return event.player in people
            case events.Relinked() | events.Absent() | AboutAMatch():
                return event.match in matches
            case events.Superseded():
                return event.by in lineages
            case events.Imported() | events.Withdrawn():
                return event.id in imports
        return book.league_of(event) == league_id

    return list(map(is_needed, history))


def _with_their_duplicates(players: Collection[str], history: Iterable[ClubEvent]) -> set[str]:
    pairs = [{e.player, e.into} for e in history if isinstance(e, events.Merged)]
    found = set(players)
    while more := {id for pair in pairs if pair & found for id in pair} - found:
        found |= more
    return found
