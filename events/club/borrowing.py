"""Lets a draft of a club's state share its leagues and tournaments until it needs its own."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import TypeVar

T = TypeVar("T")


class Borrowing(Mapping[str, T]):
    """A mapping that copies each borrowed value when it is first looked up.

    Copying at the first change would be too late, because a command keeps what it has looked up.
    """

    def __init__(self, lender: "Borrowing[T] | None" = None) -> None:
        self._values: dict[str, T] = dict(lender._values) if lender else {}
        self._borrowed = set(self._values)

    def __getitem__(self, key: str) -> T:
        if key in self._borrowed:
            self._values[key] = copy(self._values[key])
            self._borrowed.remove(key)
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def setdefault(self, key: str, value: T) -> T:
        self._values.setdefault(key, value)
        return self[key]

    def stop_copying(self) -> None:
        """Lets threads share the mapping, once no value will change again."""
        self._borrowed.clear()
