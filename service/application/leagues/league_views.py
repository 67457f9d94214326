"""A league's read models, with the players' names put in."""

from collections import Counter
from datetime import date
from typing import Any

from events.club.state import ClubState
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import players
from events.formats.tables import RowJson, StandingJson, with_names, write_table
from events.history.league import Moment
from events.league.outcomes import StandingsForm
from events.store.repository import Repository
from events.tournament.day import Tournament
from events.tournament.decisions import Sealed
from projections.leagues import standings


def table(
    repo: Repository,
    league: LeagueRecord,
    form: StandingsForm,
    day: date | None = None,
    brief: bool = False,
    qualifying: bool = False,
    player_id: str | None = None,
) -> list[StandingJson]:
    """Gives a league's table, or with `player_id` that player's row alone.

    A sealed tournament's is in its final order, unless it is of a day or `qualifying`.
    """
    club = repo.club
    # A circuit has no projection, because the club's own events hold all that it needs.
    if day or league.id in club.circuits:
        rows = standings.on_the_day(repo, club.leagues[league.id], form, day or date.max)
        for row in rows if brief else ():
            del row["results"]
    elif player_id and not brief:
        own = standings.read_results(repo.connection, league.id, form, player_id).get(player_id, [])
        rows = [
            {**row, "results": own}
            for row in standings.read(repo.connection, league.id, form, True)
        ]
    else:
        rows = standings.read(repo.connection, league.id, form, brief)
    if not (day or qualifying) and (seal := sealed_after_a_final(club, league.id)):
        rows = _in_final_order(club, club.tournaments[league.id], seal, rows)
    rows = [row for row in rows if player_id in (None, row["player"])]
    return with_names(rows, players.names(repo), players.told_apart(repo))


def as_it_stood(
    repo: Repository, then: Moment, league_id: str, form: StandingsForm, qualifying: bool
) -> list[StandingJson]:
    if not (league := (club := then.club).leagues.get(league_id)):
        return []
    rows = write_table(form.of(then.played), league.settings.scoring, club.adjustments_of(league))
    if not qualifying and (seal := sealed_after_a_final(club, league_id)):
        rows = _in_final_order(club, club.tournaments[league_id], seal, rows)
    return with_names(rows, players.names(repo), players.told_apart(repo))


def sealed_after_a_final(club: ClubState, league_id: str) -> Sealed | None:
    tournament = club.tournaments.get(league_id)
    return tournament.seal if tournament and tournament.final else None


def _in_final_order(
    club: ClubState, tournament: Tournament, seal: Sealed, rows: list[RowJson]
) -> list[RowJson]:
    ranks = {club.person(tournament.entries[one.entry].player): one.rank for one in seal.table}
    sharing, qualified = Counter(ranks.values()), {row["player"]: row for row in rows}
    unplayed: Any = {
        "rank": None,
        "points": 0,
        "played": 0,
        "wins": 0,
        "draws": 0,
        "adjustments": [],
    }
    unplayed |= {"results": []} | ({"rating": None} if rows and "rating" in rows[0] else {})
    return [
        (row := qualified.get(person, unplayed))
        | {"player": person, "rank": rank, "qualifying_rank": row["rank"]}
        | {"shared": sharing[rank] > 1, "above_next": None}
        for person, rank in ranks.items()
    ]
