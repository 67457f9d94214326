"""Where each of a club's players came in each match."""

from sqlalchemy import JSON, Column, Integer, String, Table

from events.match.report import Report
from events.store.schema import metadata
from projections.engine.projection import Projection, Row, match_key

placings = Table(
    "placings",
    metadata,
    match_key(),
    Column("player_index", Integer, primary_key=True),
    Column("label", String, nullable=False),
    # As `start` linked it. Readers ask the club's state who that is today.
    Column("player_id", String),
    Column("place", Integer),
    # Text, because SQLite has no exact decimals.
    Column("score", String),
    Column("tallies", JSON, nullable=False),
    Column("reactions", JSON, nullable=False, server_default="[]"),
    Column("side", Integer),
)


def _rows(report: Report) -> list[Row]:
    return [
        {
            "player_index": line.player.index,
            "label": line.player.label,
            "player_id": line.player.link,
            "place": line.place,
            "side": report.match.replay.start.side_of(line.player),
            "score": None if line.score is None else str(line.score),
            "tallies": report.match.replay.table.counted(line.player),
            "reactions": report.match.replay.table.reactions(line.player),
        }
        for line in report.scoreboard
    ]


PLACINGS = Projection(placings, _rows)
