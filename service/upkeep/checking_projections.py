"""Checks every index and projection of a club against a fresh replay."""

import msgspec
from sqlalchemy import Connection, Table, select

from events.commands.ledger import trees
from events.ledger.notes import NotProved
from events.match.report import Report
from events.messages import Json
from events.store import log, schema
from events.store.repository import Repository
from projections.engine.bookmarks import BOOKMARK, LEAGUES_BOOKMARK, STALE_BOOKMARK
from projections.engine.runner import PROJECTIONS
from projections.leagues import outcomes, standings
from projections.tournaments import displays
from service.upkeep import reindexing


def check_projections(repo: Repository) -> bool:
    """Raises NotProved, or says whether it passed over any that the worker has yet to reach."""
    connection, club_id, stored = repo.connection, repo.club_id, schema.matches.c
    for difference in reindexing.differences(repo):
        raise _differs(difference.table, next(iter(difference.key.values())))
    if trees.has_holes(connection, club_id):
        raise _differs(schema.tree_nodes, club_id)
    reached = BOOKMARK.read(connection, club_id) or 0
    stale = STALE_BOOKMARK.read(connection, club_id)
    pending = set(log.streams_between(connection, club_id, reached, repo.head()))
    every = select(stored.id, stored.position).filter_by(club_id=club_id).order_by(stored.position)
    for match_id, position in connection.execute(every).all():
        if position <= (reached if stale is None else stale):
            pending.add(match_id)
        elif match_id not in pending:
            report = Report(repo.match(match_id))
            for projection in PROJECTIONS:
                _compare(
                    connection, projection.table, "match_id", match_id, projection.rows(report)
                )
    if not pending and LEAGUES_BOOKMARK.read(connection, club_id) == reached:
        _check_leagues(repo)
    return bool(pending)


def _check_leagues(repo: Repository) -> None:
    club, logged = repo.club, outcomes.finished(repo)
    for id, league in club.leagues.items():
        fresh = dict(standings.rows_of(club, league, outcomes.of_league(club, league, logged)))
        if day := club.tournaments.get(id):
            fresh[displays.displays] = [{"display": displays.from_the_log(repo, day)}]
        for table, rows in fresh.items():
            _compare(repo.connection, table, "league_id", id, rows)


def _compare(connection: Connection, table: Table, key: str, id: str, fresh: list[Json]) -> None:
    def as_bytes(row: Json) -> bytes:
        return msgspec.json.encode(row | {key: id, "revision": None}, order="sorted")

    stored = connection.execute(select(table).where(table.c[key] == id))
    if sorted(as_bytes(row._asdict()) for row in stored) != sorted(map(as_bytes, fresh)):
        raise _differs(table, id)


def _differs(table: Table, id: str) -> NotProved:
    return NotProved(
        f"The table {table.name} differs from a fresh replay of {id}. "
        "The log is intact, and `tablelog rebuild` mends this."
    )
