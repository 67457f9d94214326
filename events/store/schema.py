"""The tables of the log, of its indexes, and of what must stay out of it. Migrations make them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    UniqueConstraint,
    false,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

clubs = Table(
    "clubs",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("demo", Boolean, nullable=False),
    Column("created", BigInteger, nullable=False),
    # The position of its latest event. Every append locks this row.
    Column("head", BigInteger, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("stream_id", String, nullable=False),
    Column("number", Integer, nullable=False),
    Column("leaf", LargeBinary, nullable=False),
    Column("leaf_hash", LargeBinary, nullable=False),
    UniqueConstraint("stream_id", "number"),
)

# An erasure is noted here until the files that held its texts have been rewritten.
scrubs = Table(
    "scrubs",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("tables", String, nullable=False),
)

texts = Table(
    "texts",
    metadata,
    Column("stream_id", String, primary_key=True),
    Column("hash", String, primary_key=True),
    Column("salt", LargeBinary, nullable=False),
    Column("text", String, nullable=False),
)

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
    Column("bots", Boolean, nullable=False, server_default=false()),
    Column("rematch_of", String, index=True),
    Column("night_table", Integer),
    # The day that its start gives, or else the UTC day of recording. It only narrows a search.
    # It is null once a ruling has replaced or amended the start, because the day can then be any.
    # So it also narrows the search for amendments.
    Column("day", String),
    Index(None, "club_id", "day"),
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


# Whom each `start`, as amended, linked. The club may since have merged or relinked them.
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


# The first release published these matches and leagues without recording an event.
early_publications = Table(
    "early_publications",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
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
    # Matches still hold a removed card, so no other may take its id.
    Column("removed", Boolean, nullable=False, server_default=false()),
)


# A signal is only a guess, so neither it nor a referee's note on it goes into the log.
signal_marks = Table(
    "signal_marks",
    metadata,
    Column("league_id", ForeignKey("leagues.id"), primary_key=True),
    Column("signal", String, primary_key=True),
    Column("people", String, nullable=False),
    Column("note", String, nullable=False),
    Column("recorder", String, nullable=False),
    # How much evidence there was. More opens the signal again.
    Column("evidence", Integer, nullable=False),
    Column("time", BigInteger, nullable=False),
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

# A dealt table has its match's id.
dealt_tables = Table(
    "dealt_tables",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("created", BigInteger, nullable=False),
    # Every change raises it, so that of two servers only one can make the next.
    Column("version", BigInteger, nullable=False),
    Column("plan", LargeBinary, nullable=False),
    Column("seed", LargeBinary, nullable=False),
    # Null while it is a lobby, and has no match yet.
    Column("state", LargeBinary),
    # When its dealer must look at it next. Null once it is over, and holds no secret.
    Column("due", BigInteger, index=True),
)
