"""Where each of a club's players came in each match."""

from sqlalchemy import Column, Integer, String, Table

from events.match.report import Report
from events.store.tables import metadata
from projections.projection import Projection, Row, match_key

placings = Table(
    "placings",
    metadata,
    match_key(),
    Column("player_index", Integer, primary_key=True),
    Column("label", String, nullable=False),
    Column("player_id", String, index=True),
    Column("place", Integer),
    # Text, because SQLite has no exact decimals.
    Column("score", String),
)


def _rows(report: Report) -> list[Row]:
    return [
        {
            "player_index": line.player.index,
            "label": line.player.label,
            "player_id": line.player.link,
            "place": line.place,
            "score": None if line.score is None else str(line.score),
        }
        for line in report.scoreboard
    ]


PLACINGS = Projection(placings, _rows)
