"""Days and times, as the reader writes them."""

from datetime import date, datetime
from functools import lru_cache

from babel.dates import format_date, format_time
from flask import request


def region(language: str) -> str:
    """Picks whose way of writing to follow. Only American English puts the month first."""
    if language != "en":
        return language
    english = (tag for tag in request.accept_languages.values() if tag.startswith("en"))
    return "en_US" if next(english, "").lower() == "en-us" else "en_GB"


@lru_cache(maxsize=4096)
def written(value: date, region: str) -> str:
    # Korean's medium form is all digits and stops.
    return format_date(value, "long" if region == "ko" else "medium", region)


def written_with_time(value: datetime, region: str, seconds: bool) -> str:
    time = format_time(value.time(), "medium" if seconds else "short", locale=region)
    return f"{written(value.date(), region)} {time}"
