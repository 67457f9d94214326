"""Leagues, aliases and imports, and the projections of a league."""

import sqlalchemy as sa

from migrations.shorthand import required, table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    table(
        "aliases",
        ["player_id", "name_key"],
        *required(name_key=sa.String, name=sa.String),
        sa.Index("ix_aliases_name_key", "name_key"),
        player_id="players",
    )
    table(
        "leagues",
        ["id"],
        *required(id=sa.String, published=sa.Boolean),
        sa.Index("ix_leagues_club_id", "club_id"),
        club_id="clubs",
    )
    table(
        "import_keys",
        ["club_id", "key"],
        *required(key=sa.String, content=sa.String, import_id=sa.String),
        club_id="clubs",
        match_id="matches",
    )
    table(
        "league_matches",
        ["league_id", "match_id"],
        sa.Index("ix_league_matches_match_id", "match_id"),
        league_id="leagues",
        match_id="matches",
    )
    table(
        "standings",
        ["league_id", "form", "player_id"],
        *required(form=sa.String, player_id=sa.String, line=sa.JSON, results=sa.JSON),
        league_id="leagues",
    )
    table(
        "ratings",
        ["league_id", "game", "player_id"],
        *required(game=sa.String, player_id=sa.String, rating=sa.Double, history=sa.JSON),
        league_id="leagues",
    )
