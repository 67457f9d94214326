"""Why input or a request was turned down. In every case nothing has been written.

Each refusal takes a message, or what `say` takes to make one.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from events.messages import Json, Message, say


class Malformed(ValueError):
    """Bad input. It is a ValueError, so that msgspec reports it with the path of its field."""

    def __init__(self, cause: str | Message, field: str | None = None, /, **params: Any) -> None:
        self.cause = say(cause, **params) if isinstance(cause, str) else cause
        self.field = field or None
        super().__init__(str(self.cause))


class PastLimit(Malformed):
    """The input is too long, too deep or has too many parts."""


class Declined(Exception):
    def __init__(self, why: str | Message, /, details: Json | None = None, **params: Any) -> None:
        self.why = say(why, **params) if isinstance(why, str) else why
        self.details = details or {}
        super().__init__(str(self.why))


class NotFound(Declined):
    """The thing does not exist, or is another club's."""


class NotAllowed(Declined):
    """The recorder's role is too low."""


class Conflict(Declined):
    """The request disagrees with what is stored."""


class Unavailable(Declined):
    """The same request may succeed in a moment."""


def require_distinct(values: Iterable[Hashable], field: str) -> None:
    seen: set[Hashable] = set()
    for value in values:
        if value in seen:
            raise Malformed("{value} is listed twice. Remove one.", field, value=value)
        seen.add(value)
