"""The secret from which a match is dealt, and what it gives.

Stored matches are checked by these methods, so they never change. docs/dealt-table.md has them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

from events.match.play import Play
from events.match.values import Hex
from events.messages import Message

T = TypeVar("T")


class Seed(bytes):
    @property
    def commitment(self) -> Hex:
        return Hex(sha256(self).hexdigest())

    def lot(self, purpose: str) -> bytes:
        return sha256(self + purpose.encode()).digest()

    def shuffled(self, things: Sequence[T], purpose: str) -> list[T]:
        order = sorted(range(len(things)), key=lambda index: self.lot(f"{purpose} {index}"))
        return [things[index] for index in order]

    def between(self, least: int, most: int, purpose: str) -> int:
        return least + int.from_bytes(self.lot(purpose)) % (most - least + 1)

    def pick(self, things: Sequence[T], purpose: str) -> T:
        return things[self.between(0, len(things) - 1, purpose)]


class Deal(ABC):
    """Knows what lies hidden at one table. The dealer deals from it, and the audit checks by it."""

    @abstractmethod
    def differs(self, play: Play) -> Message | None:
        """Says how the next play turns up something else than the seed gives."""

    @abstractmethod
    def follow(self, play: Play) -> None:
        """Keeps up with the table, after it has taken each play."""
