"""Webhooks, and their deliveries."""

import sqlalchemy as sa

from migrations.shorthand import required, table

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    table(
        "webhooks",
        ["id"],
        *required(id=sa.String, url=sa.String, secret=sa.String),
        *required(position=sa.BigInteger, not_before=sa.BigInteger, held_until=sa.BigInteger),
        club_id="clubs",
    )
    table(
        "deliveries",
        ["webhook_id", "state", "position", "turn"],
        *required(state=sa.String, position=sa.BigInteger, turn=sa.BigInteger),
        *required(id=sa.String, type=sa.String, attempts=sa.Integer),
        sa.Column("tried", sa.BigInteger),
        sa.Column("outcome", sa.String),
        webhook_id="webhooks",
    )
