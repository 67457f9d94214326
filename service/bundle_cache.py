"""Keeps leagues' bundles. A large one takes seconds, so each is made once for each checkpoint."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from cachetools import LRUCache

from events.commands.ledger.bundling import Wanted
from events.commands.ledger.trees import Signed
from events.refusals import Unavailable
from events.store.locks import KeyedLock

_MOST_BYTES = 64 * 2**20
_MOST_STRANGERS = 6
"""Each who waits for a bundle holds a thread that other strangers need."""


@dataclass(frozen=True, slots=True)
class BundleFile:
    name: str
    content: bytes
    matches: Sequence[str]
    signed: Signed


class BundleCache:
    def __init__(self) -> None:
        self._kept = LRUCache[Wanted, BundleFile](_MOST_BYTES, lambda file: len(file.content))
        self._keeping, self._making = threading.Lock(), KeyedLock()
        self._strangers = threading.Semaphore(_MOST_STRANGERS)

    def kept_or_made(
        self, wanted: Wanted, signed: Signed, make: Callable[[], BundleFile], for_a_stranger: bool
    ) -> BundleFile:
        if file := self._find(wanted, signed):
            return file
        with self._in_turn(wanted, for_a_stranger):
            file = self._find(wanted, signed) or make()
            with self._keeping, suppress(ValueError):  # It is larger than the whole cache.
                self._kept[wanted] = file
        return file

    @contextmanager
    def _in_turn(self, wanted: Wanted, for_a_stranger: bool) -> Iterator[None]:
        # A member does not wait for a stranger, whose work may be held back.
        with ExitStack() as held:
            if for_a_stranger:
                if not self._strangers.acquire(blocking=False):
                    raise Unavailable(
                        "The server is busy with other long requests. Try again in a moment."
                    )
                held.callback(self._strangers.release)
            with self._making.take(f"{wanted} {for_a_stranger}"):
                yield

    def _find(self, wanted: Wanted, signed: Signed) -> BundleFile | None:
        with self._keeping:
            file = self._kept.get(wanted)
        if not file:
            return None
        has, needs = file.signed.checkpoint, signed.checkpoint
        is_later = has.origin == needs.origin and has.size > needs.size
        return file if is_later or has == needs else None
