"""Matches under way, kept replayed, so that projecting a move does not replay the whole match."""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from events.formats.leaf import LeafReader
from events.match.match import Match
from events.match.review import REVIEWS
from events.match.rules import Impossible

_MOST_KEPT = 256


class _Replayed(NamedTuple):
    leaves: Sequence[bytes]
    texts: Mapping[str, str]
    reader: LeafReader
    match: Match

    def went_on(self, leaves: Sequence[bytes], texts: Mapping[str, str]) -> bool:
        """False unless the match has only grown by plays. An erasure or a restore changes more."""
        if texts != self.texts or leaves[: len(self.leaves)] != self.leaves:
            return False
        new = [leaf.event for leaf in self.reader.read(leaves[len(self.leaves) :])]
        if any(type(event) in REVIEWS for event in new):
            return False
        try:
            for event in new:
                self.match.accept(event)
        except Impossible:
            return False
        return True


class RunningMatches:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, _Replayed] = OrderedDict()
        self._lock = threading.Lock()

    def replay(self, match_id: str, leaves: Sequence[bytes], texts: Mapping[str, str]) -> Match:
        """It is good until the same match is asked for again."""
        with self._lock:
            kept = self._kept.pop(match_id, None)
        if kept and kept.went_on(leaves, texts):
            reader, match = kept.reader, kept.match
        else:
            match = (reader := LeafReader(leaves[0], texts)).match(leaves)
        if not match.replay.table.ended:
            with self._lock:
                self._kept[match_id] = _Replayed(leaves, texts, reader, match)
                if len(self._kept) > _MOST_KEPT:
                    self._kept.popitem(last=False)
        return match
