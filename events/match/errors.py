"""Input that is not an event."""

from collections.abc import Hashable, Iterable

from events.messages import Message, say


class Malformed(ValueError):
    """A ValueError, so that msgspec reports it with the path of the field that raised it."""

    def __init__(self, cause: Message, field: str | None = None) -> None:
        super().__init__(str(cause))
        self.cause = cause
        self.field = field or None


class PastLimit(Malformed):
    """Too long, too deep or too many."""


def require_distinct(values: Iterable[Hashable], field: str) -> None:
    seen: set[Hashable] = set()
    for value in values:
        if value in seen:
            raise Malformed(say("{value} is listed twice. Remove one.", value=value), field)
        seen.add(value)
