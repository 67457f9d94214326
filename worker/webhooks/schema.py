"""Each receiver, and the queue of what it is to be told. Neither holds a player's name."""

from enum import StrEnum

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, String, Table

from events.store.schema import metadata


class Pause(StrEnum):
    """Why a receiver is sent nothing until an organiser resumes it. It then misses nothing."""

    GONE = "gone"
    """It answered 410."""
    RESTORED = "restored"
    """A restore brought it back, and it may have been removed since that backup."""


webhooks = Table(
    "webhooks",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("url", String, nullable=False),
    Column("secret", String, nullable=False),
    # How far the club's log has been read for it.
    Column("position", BigInteger, nullable=False),
    # After a failure, it is not tried before this time.
    Column("not_before", BigInteger, nullable=False),
    # Until this time, a worker is sending to it. One that was killed thus lets go.
    Column("held_until", BigInteger, nullable=False),
    Column("paused", String),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("webhook_id", ForeignKey("webhooks.id"), primary_key=True),
    Column("state", String, primary_key=True),
    # Of the event that it tells of. With `turn`, it gives the order of sending.
    Column("position", BigInteger, primary_key=True),
    Column("turn", BigInteger, primary_key=True),
    Column("id", String, nullable=False),
    Column("type", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("tried", BigInteger),
    Column("outcome", String),
)
