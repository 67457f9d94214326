"""Clubs, their append-only logs, players and tokens, and the projections of a match."""

import sqlalchemy as sa
from alembic import op

from migrations.shorthand import required, table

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


def upgrade() -> None:
    _create_the_log()
    _create_the_directory()
    _create_the_projections()
    for guard in _SQLITE_GUARDS if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL_GUARDS:
        op.execute(guard)


def _create_the_log() -> None:
    table(
        "clubs",
        ["id"],
        *required(
            id=sa.String, name=sa.String, demo=sa.Boolean, created=sa.BigInteger, head=sa.BigInteger
        ),
    )
    table(
        "events",
        ["club_id", "position"],
        *required(position=sa.BigInteger, stream_id=sa.String, number=sa.Integer),
        *required(leaf=sa.LargeBinary, leaf_hash=sa.LargeBinary),
        sa.UniqueConstraint("stream_id", "number", name="uq_events_stream_id_number"),
        club_id="clubs",
    )
    table(
        "texts",
        ["stream_id", "hash"],
        *required(stream_id=sa.String, hash=sa.String, salt=sa.LargeBinary, text=sa.String),
    )


def _create_the_directory() -> None:
    table(
        "matches",
        ["id"],
        *required(id=sa.String, position=sa.BigInteger, game=sa.String, game_key=sa.String),
        *required(rules_version=sa.Integer, recorded=sa.BigInteger, published=sa.Boolean),
        sa.Column("start_id", sa.String),
        sa.UniqueConstraint("club_id", "position", name="uq_matches_club_id_position"),
        sa.UniqueConstraint("club_id", "start_id", name="uq_matches_club_id_start_id"),
        sa.Index("ix_matches_club_id_game_key_position", "club_id", "game_key", "position"),
        club_id="clubs",
    )
    table(
        "players",
        ["id"],
        *required(id=sa.String, name=sa.String, name_key=sa.String, guest=sa.Boolean),
        sa.Index("ix_players_club_id_name_key", "club_id", "name_key"),
        club_id="clubs",
    )
    table(
        "entrants",
        ["match_id", "player_index"],
        *required(player_index=sa.Integer),
        sa.Column("player_id", sa.String),
        sa.Index("ix_entrants_player_id", "player_id"),
        match_id="matches",
    )
    table(
        "tokens",
        ["id"],
        *required(id=sa.String, hash=sa.String, role=sa.String, name=sa.String),
        *required(created=sa.BigInteger),
        sa.Column("revoked", sa.BigInteger),
        sa.UniqueConstraint("hash", name="uq_tokens_hash"),
        club_id="clubs",
    )


def _create_the_projections() -> None:
    table(
        "projection_positions",
        ["club_id", "name"],
        *required(name=sa.String, version=sa.String, position=sa.BigInteger),
        club_id="clubs",
    )
    table(
        "projection_failures",
        ["stream_id"],
        *required(stream_id=sa.String, error=sa.String),
        club_id="clubs",
    )
    table(
        "scoreboards",
        ["match_id"],
        *required(as_of=sa.Integer, status=sa.String, needs_referee=sa.Boolean),
        *required(lowest_wins=sa.Boolean, scoreboard=sa.JSON),
        sa.Column("played", sa.String),
        match_id="matches",
    )
    table(
        "placings",
        ["match_id", "player_index"],
        *required(player_index=sa.Integer, label=sa.String, tallies=sa.JSON),
        sa.Column("player_id", sa.String),
        sa.Column("place", sa.Integer),
        sa.Column("score", sa.String),
        match_id="matches",
    )
    table("bonuses", ["match_id"], *required(as_of=sa.Integer, bonuses=sa.JSON), match_id="matches")
    table(
        "rulings",
        ["match_id"],
        *required(as_of=sa.Integer, findings=sa.JSON, disputes=sa.JSON, rulings=sa.JSON),
        match_id="matches",
    )
