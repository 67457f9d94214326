"""The erasures whose files are yet to be rewritten."""

import sqlalchemy as sa

from migrations.shorthand import required, table

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    table("scrubs", ["id"], *required(id=sa.String, tables=sa.String), club_id="clubs")
