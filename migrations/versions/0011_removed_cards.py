"""A card that is removed from the catalogue keeps its row, so that its id is never used again."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    removed = sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("catalogue", removed)
