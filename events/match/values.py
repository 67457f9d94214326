"""The values inside events. Each type reads what people write, and holds it in one normal form."""

import re
import unicodedata
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta

from events.match import limits
from events.refusals import Malformed, PastLimit

# Beyond this, JSON readers in other languages would round, and hash other bytes.
_LARGEST_EXACT = 2**53 - 1
_LARGEST_SCORE = 10**12

Number = Annotated[int, Meta(ge=1, le=_LARGEST_EXACT)]
Milliseconds = Annotated[int, Meta(ge=0, le=_LARGEST_EXACT)]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def fold(text: str) -> str:
    """Gives the form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", tidy(text).casefold())


def _text(raw: object, longest: int) -> str:
    if not isinstance(raw, str):
        raise Malformed("This must be text, in double quotes.")
    text = tidy(raw)
    if len(text) > longest:
        raise PastLimit("This is over the limit of {limit} characters.", limit=f"{longest:,}")
    return text


def read_name(raw: object) -> str:
    name = _text(raw, limits.NAME_CHARACTERS)
    if not name:
        raise Malformed("This is empty. Fill it in.")
    if _CONTROL.search(name):
        raise Malformed("This holds a line break or a control character. Remove it.")
    return name


class Name(str):
    """A short text that keeps its letter case."""

    __slots__ = ()
    schema: ClassVar[dict[str, Any]] = {
        "type": "string",
        "minLength": 1,
        "maxLength": limits.NAME_CHARACTERS,
    }

    @classmethod
    def read(cls, raw: object) -> Self:
        return cls(read_name(raw))


class Word(Name):
    """A word of the game, such as a card's id, in lower case."""

    __slots__ = ()

    @classmethod
    def read(cls, raw: object) -> Self:
        return cls(read_name(raw.lower() if isinstance(raw, str) else raw))


class Hex(Name):
    """32 bytes in hex: a seed, or its hash."""

    __slots__ = ()
    schema: ClassVar[dict[str, Any]] = {"type": "string", "pattern": "^[0-9a-fA-F]{64}$"}

    @classmethod
    def read(cls, raw: object) -> Self:
        if not re.fullmatch("[0-9a-f]{64}", digits := read_name(raw).lower()):
            raise Malformed("This must be 64 digits of hex. Copy it whole.")
        return cls(digits)


class Text(str):
    """A note or a reason. It is personal, so the stored log holds only its salted hash."""

    __slots__ = ()
    schema: ClassVar[dict[str, Any]] = {"type": "string", "maxLength": limits.TEXT_CHARACTERS}

    @classmethod
    def read(cls, raw: object) -> Self:
        text = _text(raw, limits.TEXT_CHARACTERS)
        if "\0" in text:
            raise Malformed("This holds a NUL character. Remove it.")
        return cls(text)


class Played(Name):
    """When a match was played: an ISO date or date-time."""

    __slots__ = ()

    @classmethod
    def read(cls, raw: object) -> Self:
        text = read_name(raw).upper()
        for kind in (date, datetime):
            try:
                moment = kind.fromisoformat(text)
            except ValueError:
                continue
            # The first and last years overflow when they are moved to another time zone.
            if date.min.year < moment.year < date.max.year:
                return cls(moment.isoformat())
        raise Malformed(
            "{value} is not an ISO date. Write 2026-03-05 or 2026-03-05T19:30.", value=raw
        )


class Score(Decimal):
    __slots__ = ()
    schema: ClassVar[dict[str, Any]] = {"type": "number", "description": "Up to three decimals"}

    @classmethod
    def read(cls, raw: object) -> Self:
        if isinstance(raw, bool) or not isinstance(raw, int | float):
            raise Malformed("This must be a number, without quotes.")
        if not abs(raw) < _LARGEST_SCORE:
            raise Malformed("A score has at most twelve digits before the point.")
        if round(raw, 3) != raw:
            raise Malformed("A score has at most three decimals. Round it.")
        return cls(int(raw) if raw == int(raw) else repr(raw))


def as_number(score: Decimal | int) -> int | float:
    return int(score) if score == int(score) else float(score)


class Choice(StrEnum):
    """One of a few words, known in any letter case and by its Korean name."""

    korean: str | None

    def __new__(cls, value: str, korean: str | None = None) -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.korean = korean
        return member

    @classmethod
    def called(cls, value: object) -> Self | None:
        if not isinstance(value, str):
            return None
        word = letters_of(value)
        return _spellings(cls).get(word)  # type: ignore[return-value]

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.called(value)


@cache
def _spellings(kind: type[Choice]) -> dict[str, Choice]:
    return {letters_of(word): one for one in kind for word in (one.value, one.korean) if word}


@lru_cache(maxsize=1024)
def letters_of(text: str) -> str:
    return re.sub(r"[\s!_-]", "", fold(text))
