"""Each club's Merkle tree and signed checkpoints."""

import sqlalchemy as sa

from migrations.shorthand import required, table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    table(
        "tree_nodes",
        ["club_id", "position"],
        *required(position=sa.BigInteger, hashes=sa.LargeBinary),
        club_id="clubs",
    )
    table(
        "checkpoints",
        ["club_id", "size"],
        *required(size=sa.BigInteger, note=sa.String, public_key=sa.LargeBinary),
        club_id="clubs",
    )
