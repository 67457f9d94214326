"""The index of matches has the facts that a start's id used to hold, and tournaments a display."""

import json
import re
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from migrations.shorthand import required, table

revision = "0010"
down_revision = "0009"

_STRETCH = 1_000
_MATCHES = """SELECT id, leaf FROM matches JOIN events ON stream_id = id AND number = 1
    WHERE id > :after ORDER BY id LIMIT :most"""
_SET = """UPDATE matches SET bots = :bots, rematch_of = :of, night_table = :table, day = :day
    WHERE id = :id"""


def upgrade() -> None:
    op.add_column(
        "matches", sa.Column("bots", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for name, kind in (("rematch_of", sa.String), ("night_table", sa.Integer), ("day", sa.String)):
        op.add_column("matches", sa.Column(name, kind))
    table("early_publications", ["id"], *required(id=sa.String), club_id="clubs")
    table("tournament_displays", ["league_id"], *required(display=sa.JSON), league_id="leagues")
    _fill_in_the_facts(op.get_bind())
    _note_early_publications(op.get_bind())
    op.create_index("ix_matches_rematch_of", "matches", ["rematch_of"])
    op.create_index("ix_matches_club_id_day", "matches", ["club_id", "day"])
    op.create_index("ix_scoreboards_needs_referee", "scoreboards", ["needs_referee"])


def _fill_in_the_facts(connection: sa.Connection) -> None:
    after = ""
    while rows := connection.execute(sa.text(_MATCHES), {"after": after, "most": _STRETCH}).all():
        connection.execute(
            sa.text(_SET), [_facts(id, json.loads(bytes(leaf))) for id, leaf in rows]
        )
        after = rows[-1][0]
    for leaf in _leaves_with(connection, b'"replace":1,'):
        if leaf["event"]["type"] == "ruling":
            connection.execute(sa.text("UPDATE matches SET day = NULL WHERE id = :match"), leaf)


def _facts(match_id: str, leaf: Any) -> dict[str, object]:
    id, recorded = leaf["event"].get("id", ""), datetime.fromtimestamp(leaf["time"] // 1000, UTC)
    night = re.match(r"night-([0-9]{1,4})-", id)
    return {
        "id": match_id,
        "bots": id.startswith("dealt-with-bots-"),
        "of": id.removeprefix("after-") if id.startswith("after-") else None,
        "table": int(night[1]) if night else None,
        "day": leaf["event"].get("played", recorded.isoformat())[:10],
    }


def _note_early_publications(connection: sa.Connection) -> None:
    events = [leaf["event"] for leaf in _leaves_with(connection, b'"type":"publication"')]
    recorded = {event.get("league") or event.get("match") for event in events}
    note = sa.text("INSERT INTO early_publications (id, club_id) VALUES (:id, :club_id)")
    for name in ("leagues", "matches"):
        for row in connection.execute(
            sa.text(f"SELECT id, club_id FROM {name} WHERE published")
        ).all():
            if row.id not in recorded:
                connection.execute(note, row._asdict())


def _leaves_with(connection: sa.Connection, part: bytes) -> list[Any]:
    found = (
        "instr(leaf, :part)" if connection.dialect.name == "sqlite" else "position(:part IN leaf)"
    )
    query = sa.text(f"SELECT leaf FROM events WHERE {found} > 0")
    return [json.loads(bytes(leaf)) for leaf in connection.scalars(query, {"part": part})]
