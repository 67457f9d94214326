"""Finds or swaps the values of one kind, wherever in an event they are."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from msgspec.structs import asdict, replace

from events.match.play import Part
from events.match.review import Amendment
from events.match.roster import Entrant

T = TypeVar("T")


def swapped(value: T, kind: Any, swap: Callable[[Any], Any]) -> T:
    """Copies the value. An amendment stays as it is, with the names that it was about."""

    def copy(one: Any) -> Any:
        if isinstance(one, kind):
            return swap(one)
        match one:
            case Entrant():
                return Entrant(copy(one.player))
            case Part() if not isinstance(one, Amendment):
                held = (
                    pair for pair in asdict(one).items() if pair[1] and type(pair[1]) is not int
                )
                return replace(one, **{name: copy(own) for name, own in held})
            case dict():
                return type(one)({copy(key): copy(own) for key, own in one.items()})
            case list() | tuple():
                return type(one)(map(copy, one))
        return one

    return cast(T, copy(value))


def found_in(value: object, kind: Any) -> list[Any]:
    found: list[Any] = []

    def note(one: T) -> T:
        found.append(one)
        return one

    swapped(value, kind, note)
    return found
