"""A league's read models, with the players' names put in."""

from datetime import date

from sqlalchemy import Connection

from events.commands import club_states, players
from events.commands.leagues import LeagueRecord
from events.formats.tables import in_table_order
from events.league.outcomes import StandingsForm, in_order_played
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
) -> list[Row]:
    if day:
        book = club_states.read(connection, league.club_id)
        rows = standings.on_the_day(
            connection, book, league.club_id, book.leagues[league.id], form, day
        )
        rows = [{k: v for k, v in row.items() if not (brief and k == "results")} for row in rows]
    else:
        rows = standings.read(connection, league.id, form, brief)
    names = players.names(connection, league.club_id)
    return in_table_order(
        row | {"player": names[row["player"]], "player_id": row["player"]} for row in rows
    )


def ratings(connection: Connection, league: LeagueRecord) -> list[Row]:
    rows = standings.read_ratings(connection, league.id)
    names = players.names(connection, league.club_id)
    return [row | {"player": names[row["player_id"]]} for row in rows]


def results(connection: Connection, league: LeagueRecord, form: StandingsForm) -> Export:
    book = club_states.read(connection, league.club_id)
    logged = outcomes.finished(connection, book, league.club_id)
    played = form.of(outcomes.of_league(book, book.leagues[league.id], logged))
    return results_export(in_order_played(played), players.names(connection, league.club_id))
