"""Each match's findings and disputes, with every draft and ruling."""

from sqlalchemy import JSON, Column, Integer, Table

from events.formats.reports import affordable_trials, write_disputes, write_findings, write_rulings
from events.match.report import Report
from events.store.schema import metadata
from projections.engine.projection import Projection, Row, match_key

rulings = Table(
    "rulings",
    metadata,
    match_key(),
    Column("as_of", Integer, nullable=False),
    Column("findings", JSON, nullable=False),
    Column("disputes", JSON, nullable=False),
    Column("rulings", JSON, nullable=False),
)


def _rows(report: Report) -> list[Row]:
    return [
        {
            "as_of": len(report.match.events),
            "findings": write_findings(report),
            "disputes": write_disputes(report, affordable_trials(report)),
            "rulings": write_rulings(report),
        }
    ]


RULINGS = Projection(rulings, _rows)
