"""Checks every projection of a club against a fresh replay."""

from typing import Any

import msgspec
from sqlalchemy import Connection, Table, select

from events.commands import club_states, matches, tables
from events.ledger.notes import NotProved
from events.match.report import Report
from events.store.tables import events
from projections.engine.runner import BOOKMARK, LEAGUES_BOOKMARK, PROJECTIONS, STALE_BOOKMARK
from projections.leagues import outcomes, standings


def check_projections(connection: Connection, club_id: str) -> bool:
    """Against a fresh replay. Says whether it passed over any that the worker has yet to reach."""
    reached = BOOKMARK.read(connection, club_id) or 0
    later = select(events.c.stream_id).where(
        events.c.club_id == club_id, events.c.position > reached
    )
    stored = tables.matches.c
    stale = STALE_BOOKMARK.read(connection, club_id)
    to_rebuild = select(stored.id).filter_by(club_id=club_id)
    to_rebuild = to_rebuild.where(stored.position <= (reached if stale is None else stale))
    pending = {*connection.scalars(later), *connection.scalars(to_rebuild)}
    for match_id in connection.scalars(
        select(stored.id).filter_by(club_id=club_id).order_by(stored.position)
    ).all():
        if match_id not in pending:
            report = Report(matches.load(connection, match_id))
            for projection in PROJECTIONS:
                _compare(
                    connection, projection.table, "match_id", match_id, projection.rows(report)
                )
    if not pending and LEAGUES_BOOKMARK.read(connection, club_id) == reached:
        book = club_states.read(connection, club_id)
        logged = outcomes.finished(connection, book, club_id)
        for league in book.leagues.values():
            fresh = standings.rows_of(book, league, outcomes.of_league(book, league, logged))
            for table, rows in fresh.items():
                _compare(connection, table, "league_id", league.id, rows)
    return bool(pending)


def _compare(
    connection: Connection, table: Table, key: str, id: str, fresh: list[dict[str, Any]]
) -> None:
    def as_bytes(row: dict[str, Any]) -> bytes:
        return msgspec.json.encode(row | {key: id, "revision": None}, order="sorted")

    stored = connection.execute(select(table).where(table.c[key] == id))
    if sorted(as_bytes(row._asdict()) for row in stored) != sorted(map(as_bytes, fresh)):
        raise NotProved(
            f"The table {table.name} differs from a fresh replay of {id}. "
            "The log is intact, and `tablelog rebuild` mends this."
        )
