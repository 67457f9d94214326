"""What the worker has found worth a look, and which signals a referee has looked at."""

import sqlalchemy as sa

from migrations.shorthand import required, table

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    positions = required(due=sa.BigInteger, position=sa.BigInteger)
    table("fair_play", ["league_id"], *positions, sa.Column("found", sa.JSON), league_id="leagues")
    texts = required(signal=sa.String, people=sa.String, note=sa.String, recorder=sa.String)
    numbers = required(evidence=sa.Integer, time=sa.BigInteger)
    table("signal_marks", ["league_id", "signal"], *texts, *numbers, league_id="leagues")
