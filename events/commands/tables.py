"""What the commands keep beside the log: indexes of it, and what must stay out of it."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
)

from events.store.tables import metadata

matches = Table(
    "matches",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("start_id", String),
    Column("game", String, nullable=False),
    Column("game_key", String, nullable=False),
    Column("rules_version", Integer, nullable=False),
    Column("recorded", BigInteger, nullable=False),
    Column("published", Boolean, nullable=False),
    UniqueConstraint("club_id", "position"),
    UniqueConstraint("club_id", "start_id"),
    Index(None, "club_id", "game_key", "position"),
)


players = Table(
    "players",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("name", String, nullable=False),
    Column("name_key", String, nullable=False),
    Column("guest", Boolean, nullable=False),
    Index(None, "club_id", "name_key"),
)


aliases = Table(
    "aliases",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("name_key", String, primary_key=True, index=True),
    Column("name", String, nullable=False),
)


# Who each `start` linked. The club may since have merged or relinked them.
entrants = Table(
    "entrants",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("player_index", Integer, primary_key=True),
    Column("player_id", String, index=True),
)


# A league's settings are events. This finds its club, and says who may read it.
leagues = Table(
    "leagues",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False, index=True),
    Column("published", Boolean, nullable=False),
)


# What tells an imported match from a new one. It is derived from names, so it is not in the log.
import_keys = Table(
    "import_keys",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("key", String, primary_key=True),
    Column("content", String, nullable=False),
    Column("match_id", ForeignKey("matches.id"), nullable=False),
    Column("import_id", String, nullable=False),
)


catalogue = Table(
    "catalogue",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("kind", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("face", JSON, nullable=False),
)


tree_nodes = Table(
    "tree_nodes",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("hashes", LargeBinary, nullable=False),
)


checkpoints = Table(
    "checkpoints",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("size", BigInteger, primary_key=True),
    Column("note", String, nullable=False),
    Column("public_key", LargeBinary, nullable=False),
)
