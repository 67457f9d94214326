"""The log's tables. The migrations create them, and the triggers that guard `events`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    UniqueConstraint,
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
