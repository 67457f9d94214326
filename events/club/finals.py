"""A tournament's standings, its cut and its final table, by its league's scoring."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypedDict

from events.club.state import ClubState
from events.league.outcomes import Outcome
from events.league.seasons import Adjustment
from events.league.standings import RankedSeason, standings
from events.match.ranking import share_places
from events.tournament.day import Entry, Round, Tournament
from events.tournament.lots import lot


@dataclass(frozen=True, slots=True)
class Qualifier:
    entry: Entry
    row: RankedSeason
    by_lot: bool
    """Whether only the seed's lot puts them above the next."""

    @property
    def points(self) -> Fraction:
        return self.row.season.points


def qualifiers(
    club: ClubState, tournament: Tournament, played: Iterable[Outcome]
) -> list[Qualifier]:
    """Ranks the entries with no ties, by the matches that the tournament's league counts."""
    league = club.leagues[tournament.id]
    entries = {
        club.person(entry.player): entry
        for entry in tournament.entries.values()
        if (entry.present or entry.has_sat) and not entry.disqualified
    }
    # Nothing for each entry, so that those with no result yet are ranked too.
    points = [Adjustment(person, Decimal(0)) for person in entries]
    points += [one for one in club.adjustments_of(league) if one.player in entries]
    rows = standings(played, league.settings.scoring, points)
    rows.sort(
        key=lambda row: (row.rank, lot(tournament.plan.seed, entries[row.season.player].number))
    )
    below = [row.rank for row in rows[1:]] + [0]
    return [
        Qualifier(entries[row.season.player], row, row.rank == next_rank)
        for row, next_rank in zip(rows, below, strict=False)
    ]


def above_the_cut(tournament: Tournament, ranked: Iterable[Qualifier]) -> list[str]:
    """Picks the finalists, passing over those who left before the final began."""
    final = tournament.final
    size = len(final.entries) if final else tournament.plan.cut
    at_the_final = final.entries if final and final.matches else ()
    return [q.entry.id for q in ranked if q.entry.present or q.entry.id in at_the_final][:size]


CrossingJson = TypedDict("CrossingJson", {"in": list[str], "out": list[str]})


def crossing(
    before: Collection[str], after: Collection[str], name: Callable[[str], str]
) -> CrossingJson:
    """Names the entries that move across the cut."""
    return {
        "in": [name(entry) for entry in after if entry not in before],
        "out": [name(entry) for entry in before if entry not in after],
    }


def final_table(
    club: ClubState,
    tournament: Tournament,
    ranked: Sequence[Qualifier],
    finals: Mapping[str, Outcome],
) -> list[tuple[int, Qualifier]]:
    """Finalists by the stage that they reached, table and place, and then everyone else.

    The qualifying rank breaks each tie. `finals` holds the finished matches, by id.
    """
    earned: dict[str, tuple[int, int, int]] = {}
    for round in (one for one in tournament.finals if one.matches):
        places = places_at(club, tournament, round, finals)
        for number, table in enumerate(round.tables):
            # The tables of a stage before the last are equals.
            order = number if round.stages_left == 1 else 0
            earned |= {entry: (-round.number, order, places[entry]) for entry in table}
    keys = {q.entry.id: (*earned.get(q.entry.id, (0, 0, 0)), q.row.rank) for q in ranked}
    ranks = share_places(keys)
    return sorted(((ranks[q.entry.id], q) for q in ranked), key=lambda placed: placed[0])


def places_at(
    club: ClubState, tournament: Tournament, round: Round, finished: Mapping[str, Outcome]
) -> dict[str, int]:
    """Gives each entry's place in a round. Whoever has none comes behind all who have."""
    entry_of = {club.person(player): entry for player, entry in tournament.entry_of.items()}
    finishes = (one for id in round.matches if id in finished for one in finished[id].finishes)
    placed = {entry_of[one.player]: one.place for one in finishes if one.player and one.place}
    return dict.fromkeys(round.entries, _NO_PLACE) | placed


_NO_PLACE = 10**6
