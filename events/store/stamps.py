"""Ids and times for new records."""

import secrets
import time
from base64 import b32encode
from datetime import UTC, datetime, timedelta


def new_id() -> str:
    """80 random bits, so that a club can move between installations and keep its ids."""
    return b32encode(secrets.token_bytes(10)).decode().lower()


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def as_datetime(milliseconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
