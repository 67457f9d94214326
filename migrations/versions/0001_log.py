"""Clubs, their append-only logs, players and tokens, and the projections of a match."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SQLITE_GUARDS = (
    """CREATE TRIGGER events_no_update BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END""",
    """CREATE TRIGGER events_no_delete BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END""",
    # INSERT OR REPLACE deletes without firing the trigger above, by any unique key or by rowid.
    """CREATE TRIGGER events_only_at_the_end BEFORE INSERT ON events
    WHEN NEW.position != 1 + coalesce(
            (SELECT max(position) FROM events WHERE club_id = NEW.club_id), 0)
        OR NEW.number != 1 + coalesce(
            (SELECT max(number) FROM events WHERE stream_id = NEW.stream_id), 0)
        OR EXISTS (SELECT 1 FROM events WHERE rowid = NEW.rowid)
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END""",
)
_POSTGRESQL_GUARDS = (
    """CREATE FUNCTION refuse_to_change_events() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'events are append-only'; END $$""",
    """CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_events()""",
)


def _required(**columns: type[sa.types.TypeEngine[Any]]) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _table(name: str, key: list[str], *parts: sa.schema.SchemaItem, **owners: str) -> None:
    op.create_table(
        name,
        *_required(**dict.fromkeys(owners, sa.String)),
        *parts,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
        *(
            sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{name}_{column}")
            for column, owner in owners.items()
        ),
    )


def upgrade() -> None:
    _create_the_log()
    _create_the_directory()
    _create_the_projections()
    for guard in _SQLITE_GUARDS if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL_GUARDS:
        op.execute(guard)


def _create_the_log() -> None:
    _table(
        "clubs",
        ["id"],
        *_required(
            id=sa.String, name=sa.String, demo=sa.Boolean, created=sa.BigInteger, head=sa.BigInteger
        ),
    )
    _table(
        "events",
        ["club_id", "position"],
        *_required(position=sa.BigInteger, stream_id=sa.String, number=sa.Integer),
        *_required(leaf=sa.LargeBinary, leaf_hash=sa.LargeBinary),
        sa.UniqueConstraint("stream_id", "number", name="uq_events_stream_id_number"),
        club_id="clubs",
    )
    _table(
        "texts",
        ["stream_id", "hash"],
        *_required(stream_id=sa.String, hash=sa.String, salt=sa.LargeBinary, text=sa.String),
    )


def _create_the_directory() -> None:
    _table(
        "matches",
        ["id"],
        *_required(id=sa.String, position=sa.BigInteger, game=sa.String, game_key=sa.String),
        *_required(rules_version=sa.Integer, recorded=sa.BigInteger, published=sa.Boolean),
        sa.Column("start_id", sa.String),
        sa.UniqueConstraint("club_id", "position", name="uq_matches_club_id_position"),
        sa.UniqueConstraint("club_id", "start_id", name="uq_matches_club_id_start_id"),
        sa.Index("ix_matches_club_id_game_key_position", "club_id", "game_key", "position"),
        club_id="clubs",
    )
    _table(
        "players",
        ["id"],
        *_required(id=sa.String, name=sa.String, name_key=sa.String, guest=sa.Boolean),
        sa.Index("ix_players_club_id_name_key", "club_id", "name_key"),
        club_id="clubs",
    )
    _table(
        "tokens",
        ["id"],
        *_required(id=sa.String, hash=sa.String, role=sa.String, name=sa.String),
        *_required(created=sa.BigInteger),
        sa.Column("revoked", sa.BigInteger),
        sa.UniqueConstraint("hash", name="uq_tokens_hash"),
        club_id="clubs",
    )


def _create_the_projections() -> None:
    _table(
        "projection_positions",
        ["club_id", "name"],
        *_required(name=sa.String, version=sa.String, position=sa.BigInteger),
        club_id="clubs",
    )
    _table(
        "projection_failures",
        ["stream_id"],
        *_required(stream_id=sa.String, error=sa.String),
        club_id="clubs",
    )
    _table(
        "scoreboards",
        ["match_id"],
        *_required(as_of=sa.Integer, status=sa.String, needs_referee=sa.Boolean),
        *_required(scoreboard=sa.JSON),
        sa.Column("played", sa.String),
        match_id="matches",
    )
    _table(
        "placings",
        ["match_id", "player_index"],
        *_required(player_index=sa.Integer, label=sa.String),
        sa.Column("player_id", sa.String),
        sa.Column("place", sa.Integer),
        sa.Column("score", sa.String),
        sa.Index("ix_placings_player_id", "player_id"),
        match_id="matches",
    )
    _table(
        "bonuses", ["match_id"], *_required(as_of=sa.Integer, bonuses=sa.JSON), match_id="matches"
    )
    _table(
        "rulings",
        ["match_id"],
        *_required(as_of=sa.Integer, findings=sa.JSON, disputes=sa.JSON, rulings=sa.JSON),
        match_id="matches",
    )
