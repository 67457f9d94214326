"""Each player's side, and whether everybody lost."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("placings", sa.Column("side", sa.Integer))
    lost = sa.Column("lost", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("scoreboards", lost)
