"""A league's read models, with the players' names put in."""

from collections import Counter
from datetime import date

from sqlalchemy import Connection

from events.club.state import ClubState
from events.commands import club_states, players
from events.commands.leagues import LeagueRecord
from events.formats.tables import in_table_order
from events.league.outcomes import StandingsForm, in_order_played
from events.tournament.day import Tournament
from events.tournament.decisions import Sealed
from projections.engine.failures import has_failed
from projections.engine.projection import Row
from projections.engine.runner import LEAGUES_BOOKMARK
from projections.leagues import outcomes, standings
from service.importing.files.exports import Export, results_export
from service.wiring import Tablelog


def caught_up(tablelog: Tablelog, league: LeagueRecord, wait: bool = True) -> Row:
    as_of, current = tablelog.caught_up(league.club_id, LEAGUES_BOOKMARK, wait)
    with tablelog.database.reading() as connection:
        return {"as_of": as_of, "current": current and not has_failed(connection, league.id)}


def table(
    connection: Connection,
    league: LeagueRecord,
    form: StandingsForm,
    day: date | None = None,
    brief: bool = False,
    qualifying: bool = False,
    player_id: str | None = None,
) -> list[Row]:
    """A sealed tournament's is in its final order, unless it is of a day or `qualifying`.

    With `player_id`, it is that player's row alone.
    """
    book = club_states.read(connection, league.club_id)
    # A circuit has no projection, because the club's own events hold all that it needs.
    if day or league.id in book.circuits:
        rows = standings.on_the_day(
            connection, book, league.club_id, book.leagues[league.id], form, day or date.max
        )
        rows = [{k: v for k, v in row.items() if not (brief and k == "results")} for row in rows]
    elif player_id and not brief:
        own = standings.read_results(connection, league.id, form, player_id).get(player_id, [])
        rows = [row | {"results": own} for row in standings.read(connection, league.id, form, True)]
    else:
        rows = standings.read(connection, league.id, form, brief)
    if not (day or qualifying) and (seal := sealed_after_a_final(book, league.id)):
        rows = _in_final_order(book, book.tournaments[league.id], seal, rows)
    names = players.names(connection, league.club_id)
    shown = players.told_apart(connection, book, league.club_id)
    return in_table_order(
        row | {"player": names[id], "player_id": id, "told_apart": shown[id]}
        for row in rows
        if player_id in (None, id := row["player"])
    )


def sealed_after_a_final(book: ClubState, league_id: str) -> Sealed | None:
    tournament = book.tournaments.get(league_id)
    return tournament.seal if tournament and tournament.final else None


def _in_final_order(
    book: ClubState, tournament: Tournament, seal: Sealed, rows: list[Row]
) -> list[Row]:
    ranks = {book.person(tournament.entries[one.entry].player): one.rank for one in seal.table}
    sharing, qualified = Counter(ranks.values()), {row["player"]: row for row in rows}
    unplayed: Row = {
        "rank": None,
        "points": 0,
        "played": 0,
        "wins": 0,
        "adjustments": [],
        "results": [],
    }
    unplayed |= {"rating": None} if rows and "rating" in rows[0] else {}
    return [
        (row := qualified.get(person, unplayed))
        | {"player": person, "rank": rank, "qualifying_rank": row["rank"]}
        | {"shared": sharing[rank] > 1, "above_next": None}
        for person, rank in ranks.items()
    ]


def ratings(
    connection: Connection,
    league: LeagueRecord,
    player_id: str | None = None,
    day: date | None = None,
) -> list[Row]:
    rows = standings.read_ratings(connection, league.id, player_id)
    if day:
        so_far = ((row, [s for s in row["history"] if s["date"] <= str(day)]) for row in rows)
        rows = [row | {"history": own, "rating": own[-1]["rating"]} for row, own in so_far if own]
        rows.sort(key=lambda row: (row["game"], -row["rating"]))
    names = players.names(connection, league.club_id)
    return [row | {"player": names[row["player_id"]]} for row in rows]


def results(
    connection: Connection, league: LeagueRecord, form: StandingsForm, day: date | None = None
) -> Export:
    book = club_states.read(connection, league.club_id)
    played = form.of(
        outcomes.counted_in(connection, book, league.club_id, book.leagues[league.id], day)
    )
    return results_export(in_order_played(played), players.names(connection, league.club_id))
