"""Each auction bonus, with the tiles and cards that earned it."""

from sqlalchemy import JSON, Column, Integer, Table

from events.formats.reports import write_bonuses
from events.match.report import Report
from events.store.schema import metadata
from projections.engine.projection import Projection, Row, match_key

bonuses = Table(
    "bonuses",
    metadata,
    match_key(),
    Column("as_of", Integer, nullable=False),
    Column("bonuses", JSON, nullable=False),
)


def _rows(report: Report) -> list[Row]:
    return [{"as_of": len(report.match.events), "bonuses": write_bonuses(report)}]


BONUSES = Projection(bonuses, _rows)
