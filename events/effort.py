"""Long work stops here now and then, so that whoever began it can hold it back or end it.

The server sets a `GOVERNOR` for a stranger's request. For everyone else these do nothing.
"""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Protocol, TypeVar

T = TypeVar("T")


class Governor(Protocol):
    def pause(self) -> None: ...
    def expect_much(self) -> None: ...


GOVERNOR: ContextVar[Governor | None] = ContextVar("governor", default=None)


def pause() -> None:
    """It may wait, or raise. So call it only where no write is half done."""
    if governor := GOVERNOR.get():
        governor.pause()


def expect_much() -> None:
    """Call it before waiting for the long work of another request."""
    if governor := GOVERNOR.get():
        governor.expect_much()


def paced(items: Iterable[T]) -> Iterable[T]:
    governor = GOVERNOR.get()
    return _pausing(items, governor) if governor else items


def _pausing(items: Iterable[T], governor: Governor) -> Iterator[T]:
    for item in items:
        governor.pause()
        yield item
