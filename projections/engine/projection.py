"""What a read model of one match is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Connection, ForeignKey, Table, select

from events.match.report import Report

Row = dict[str, Any]


def match_key() -> Column[str]:
    return Column("match_id", ForeignKey("matches.id"), primary_key=True)


@dataclass(frozen=True, eq=False)
class Projection:
    table: Table
    rows: Callable[[Report], list[Row]]
    """All of one match's rows, without their `match_id`."""

    def read(self, connection: Connection, match_id: str, *columns: str) -> Row | None:
        query = select(*self.table.c[columns]).filter_by(match_id=match_id)
        return row._asdict() if (row := connection.execute(query).first()) else None
