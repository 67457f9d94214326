"""Shorthand for the revisions. Released ones rely on it, so what it does never changes."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def required(**columns: type[sa.types.TypeEngine[Any]]) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def table(name: str, key: list[str], *parts: sa.schema.SchemaItem, **owners: str) -> None:
    """Each of `owners` is a column that holds the id of a row of that table."""
    op.create_table(
        name,
        *required(**dict.fromkeys(owners, sa.String)),
        *parts,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
        *(
            sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{name}_{column}")
            for column, owner in owners.items()
        ),
    )
