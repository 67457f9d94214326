"""Invitations, sign-ins and table links, and a club's catalogue of cards."""

import sqlalchemy as sa
from alembic import op

from migrations.shorthand import required, table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("tokens", sa.Column("kind", sa.String, nullable=False, server_default="api"))
    op.add_column("tokens", sa.Column("parent_id", sa.String))
    op.add_column("tokens", sa.Column("expires", sa.BigInteger))
    table("table_links", ["match_id", "token_id"], match_id="matches", token_id="tokens")
    table(
        "catalogue",
        ["club_id", "kind", "name"],
        *required(kind=sa.String, name=sa.String, face=sa.JSON),
        club_id="clubs",
    )
