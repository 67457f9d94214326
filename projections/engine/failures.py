"""The matches and leagues that could not be projected."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy import Column, Connection, ForeignKey, String, Table, delete, insert, select

from events.store.database import OUTAGES
from events.store.schema import metadata

logger = logging.getLogger(__name__)

failures = Table(
    "projection_failures",
    metadata,
    Column("stream_id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("error", String, nullable=False),
)


@contextmanager
def set_aside(stream_id: str, errors: dict[str, str]) -> Iterator[None]:
    """Keeps one match or league that cannot be projected from holding up the others."""
    try:
        yield
    except OUTAGES:
        raise
    except Exception as error:
        logger.exception("%s could not be projected, and is set aside", stream_id)
        errors[stream_id] = type(error).__name__


def record_failures(
    connection: Connection, club_id: str, tried: Collection[str], errors: Mapping[str, str]
) -> None:
    connection.execute(delete(failures).where(failures.c.stream_id.in_(tried)))
    if errors:
        rows = [{"stream_id": id, "club_id": club_id, "error": e} for id, e in errors.items()]
        connection.execute(insert(failures), rows)


def has_failed(connection: Connection, stream_id: str) -> bool:
    query = select(failures.c.stream_id).where(failures.c.stream_id == stream_id)
    return connection.scalar(query) is not None


def failures_of(connection: Connection, club_id: str) -> dict[str, str]:
    query = select(failures.c.stream_id, failures.c.error).where(failures.c.club_id == club_id)
    return dict(connection.execute(query).all())
