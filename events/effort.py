"""Long work stops here now and then, so that whoever began it can hold it back or end it.

The server sets a `GOVERNOR` for a stranger's request. For everyone else these do nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


GOVERNOR: ContextVar[Callable[[], None] | None] = ContextVar("governor", default=None)


def pause() -> None:
    """Lets other work go first. It may wait or raise, so no write may be half done."""
    if governor := GOVERNOR.get():
        governor()


def paced(items: Iterable[T]) -> Iterable[T]:
    governor = GOVERNOR.get()
    return _pausing(items, governor) if governor else items


def _pausing(items: Iterable[T], governor: Callable[[], None]) -> Iterator[T]:
    for item in items:
        governor()
        yield item
