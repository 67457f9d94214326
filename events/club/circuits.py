"""Final places: those of a sealed tournament or an ended season, and a circuit's stages."""

from datetime import date, datetime, time
from typing import NamedTuple

from events.club.reports import when_played
from events.club.state import ClubState
from events.league.outcomes import Finish, Outcome


class Ending(NamedTuple):
    day: date
    places: dict[str, int | None]
    """By person, after every merge."""

    @property
    def champions(self) -> list[str]:
        return [person for person, place in self.places.items() if place == 1]


def ending_of(club: ClubState, league_id: str) -> Ending | None:
    """Gives the final places, or None while the tournament or the season goes on."""
    if ended := club.ended.get(league_id):
        return Ending(ended.day, {club.person(row.player): row.rank for row in ended.table})
    if (tournament := club.tournaments.get(league_id)) and (seal := tournament.seal):
        day = club.leagues[league_id].settings.starts or when_played(club, None, seal.time).date()
        # A circuit's bundle may hold only the entries that a substitute took over.
        taken = {id: entry.player for id, entry in tournament.entries.items()}
        return Ending(day, {club.person(taken.get(r.entry, r.entry)): r.rank for r in seal.table})
    return None


def stages_played(club: ClubState, circuit_id: str) -> list[Outcome]:
    """Gives each stage that has ended, as one match of everyone who was ranked in it."""
    return [
        Outcome(
            stage.league,
            str(club.leagues[stage.league].settings.name),
            datetime.combine(ending.day, time.min),
            _finishes(ending),
            weight=stage.weight,
        )
        for stage in club.circuits[circuit_id]
        if (ending := ending_of(club, stage.league))
    ]


def _finishes(ending: Ending) -> list[Finish]:
    # A match of one would not count, so a lone champion has someone unnamed behind them.
    ranked = [Finish(person, place) for person, place in ending.places.items() if place]
    return ranked if len(ranked) > 1 else [*ranked, Finish(None, None)]
