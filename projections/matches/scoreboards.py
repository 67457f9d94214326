"""Each match's status and scoreboard."""

from sqlalchemy import JSON, Boolean, Column, Integer, String, Table, false

from events.formats.reports import write_scoreboard
from events.match.report import Report
from events.store.schema import metadata
from projections.engine.projection import Projection, Row, match_key

scoreboards = Table(
    "scoreboards",
    metadata,
    match_key(),
    Column("as_of", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("needs_referee", Boolean, nullable=False, index=True),
    Column("lowest_wins", Boolean, nullable=False),
    Column("played", String),
    Column("scoreboard", JSON, nullable=False),
    Column("lost", Boolean, nullable=False, server_default=false()),
)


def _rows(report: Report) -> list[Row]:
    played = report.match.replay.start.played
    return [
        {
            "as_of": len(report.match.events),
            "status": str(report.status),
            "needs_referee": report.needs_referee,
            "lowest_wins": report.match.replay.table.lowest_wins,
            "lost": report.lost,
            "played": played and str(played),
            "scoreboard": write_scoreboard(report),
        }
    ]


SCOREBOARDS = Projection(scoreboards, _rows)
