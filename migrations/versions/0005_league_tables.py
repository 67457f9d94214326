"""Each league's table and its history of ranks, in one row. The workers fill it."""

import sqlalchemy as sa
from alembic import op

from migrations.shorthand import required, table

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    table(
        "league_tables",
        ["league_id", "form"],
        *required(form=sa.String, revision=sa.BigInteger, ranks=sa.JSON, lines=sa.JSON),
        league_id="leagues",
    )
    op.drop_table("standings")
    table(
        "standings",
        ["league_id", "form", "player_id"],
        *required(form=sa.String, player_id=sa.String, results=sa.JSON),
        league_id="leagues",
    )
    op.execute("DELETE FROM projection_positions WHERE name = 'leagues'")
