"""Projects leagues, from the projections of their matches and the club's state."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, Table, delete, select

from events.club.events import WITHOUT_EFFECT_ON_STANDINGS
from events.club.state import ClubState, League
from events.commands import club_states, tables
from events.store.database import Database
from events.store.driver import insert_all
from projections.engine.bookmarks import Bookmark, streams_between
from projections.engine.failures import record_failures, set_aside
from projections.engine.projection import Row
from projections.leagues import outcomes, standings
from projections.leagues.standings import league_matches


class LeagueRunner:
    def __init__(self, database: Database, bookmark: Bookmark) -> None:
        self._database = database
        self._bookmark = bookmark

    def catch_up(self, club_id: str, target: int) -> None:
        """`target` is how far the matches are projected. Raises Overtaken."""
        with self._database.reading() as connection:
            if not connection.scalar(select(tables.leagues.c.id).filter_by(club_id=club_id)):
                return
        origin = self._bookmark.position(self._database, club_id)
        if origin >= target:
            return
        computed: dict[str, Mapping[Table, list[Row]]] = {}
        errors: dict[str, str] = {}
        with self._database.reading() as connection:
            book = club_states.read(connection, club_id)
            due = _affected(connection, book, club_id, origin, target)
            logged = outcomes.finished(connection, book, club_id) if due else []
        for league in due:
            with set_aside(league.id, errors):
                played = outcomes.of_league(book, league, logged)
                computed[league.id] = standings.rows_of(book, league, played)
        with self._database.writing() as connection:
            self._bookmark.move(connection, club_id, origin, target)
            for league_id, rows in computed.items():
                with set_aside(league_id, errors), connection.begin_nested():
                    _replace(connection, league_id, rows)
            record_failures(connection, club_id, [league.id for league in due], errors)


def _affected(
    connection: Connection, book: ClubState, club_id: str, origin: int, target: int
) -> Sequence[League]:
    """Most events are moves of a running match, and change no league."""
    touched = streams_between(club_id, origin, target)
    if origin <= 0:
        return list(book.leagues.values())
    decided = {
        book.league_of(leaf.event)
        for leaf in club_states.recorded_between(connection, club_id, origin, target)
        if not isinstance(leaf.event, WITHOUT_EFFECT_ON_STANDINGS)
    }
    if None in decided:
        return list(book.leagues.values())
    had_one = select(league_matches.c.league_id).where(league_matches.c.match_id.in_(touched))
    had = decided.union(connection.scalars(had_one))
    now = outcomes.finished(connection, book, club_id, tables.matches.c.id.in_(touched))
    return [
        one for one in book.leagues.values() if one.id in had or outcomes.of_league(book, one, now)
    ]


def _replace(connection: Connection, league_id: str, rows: Mapping[Table, list[Row]]) -> None:
    for table, own in rows.items():
        connection.execute(delete(table).where(table.c.league_id == league_id))
        insert_all(connection, table, (row | {"league_id": league_id} for row in own))
