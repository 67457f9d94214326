"""Ids and times for new records."""

import secrets
import time
from base64 import b32encode
from datetime import UTC, datetime, timedelta

THE_SAME_DAY = 12 * 60 * 60_000
"""In milliseconds. It goes by no calendar, because an evening can run past midnight."""

_ahead = time.time_ns() // 1_000_000 - time.monotonic_ns() // 1_000_000


def new_id() -> str:
    """Makes an id of a minute and 80 random bits, so that a club can move and keep its ids.

    Beginning with the minute keeps new rows together in each index, however large it has grown.
    """
    return f"{now() // 60_000:07x}{b32encode(secrets.token_bytes(10)).decode().lower()}"


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def steady_now() -> int:
    """Gives a time that does not go back with the clock while this process runs."""
    global _ahead
    running = time.monotonic_ns() // 1_000_000
    _ahead = max(_ahead, now() - running)
    return running + _ahead


def as_datetime(milliseconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
