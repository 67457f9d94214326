"""Dealt tables, their seats, and players' reaction times."""

import sqlalchemy as sa
from alembic import op

from migrations.shorthand import required, table

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    table(
        "dealt_tables",
        ["id"],
        *required(id=sa.String, created=sa.BigInteger, version=sa.BigInteger),
        *required(plan=sa.LargeBinary, seed=sa.LargeBinary),
        sa.Column("state", sa.LargeBinary),
        sa.Column("due", sa.BigInteger),
        club_id="clubs",
    )
    op.create_index("ix_dealt_tables_due", "dealt_tables", ["due"])
    table(
        "seats",
        ["token_id", "table_id", "player_index"],
        *required(table_id=sa.String, player_index=sa.Integer),
        token_id="tokens",
    )
    op.add_column("placings", sa.Column("reactions", sa.JSON, nullable=False, server_default="[]"))
