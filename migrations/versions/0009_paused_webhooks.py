"""A webhook can be paused."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("paused", sa.String))
