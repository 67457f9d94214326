"""Drawing lots from a seed, the same on every machine and under every version of Python."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import count
from typing import TypeVar

T = TypeVar("T")


def lot(*words: object) -> int:
    return int.from_bytes(sha256(" ".join(map(str, words)).encode()).digest()[:8])


class Lots:
    def __init__(self, seed: object) -> None:
        self._drawn = (lot(seed, turn) for turn in count())

    def below(self, limit: int) -> int:
        return next(self._drawn) % limit

    def shuffled(self, things: Iterable[T]) -> list[T]:
        return sorted(things, key=lambda _: next(self._drawn))
