"""Stored matches kept replayed, so that reading one more move does not replay the whole match."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from events.commands.state_cache import StateCache
from events.formats.leaf import LeafReader, leaf_hash, require_numbered
from events.match.match import Match
from events.match.review import REVIEWS
from events.match.rules import Impossible


@dataclass(slots=True)
class ReplayedMatch:
    reader: LeafReader
    texts: Mapping[str, str]
    match: Match
    mark: bytes
    """The hash of its last event."""

    def catch_up(self, leaves: Sequence[bytes], texts: Mapping[str, str]) -> bool:
        """Applies the plays that are new. After False, the match must be replayed afresh."""
        known = len(self.match.events)
        # An erasure changes the texts, and a restore the leaves.
        if texts != self.texts or len(leaves) < known or leaf_hash(leaves[known - 1]) != self.mark:
            return False
        require_numbered(new := self.reader.read(leaves[known:]), known + 1)
        # Each review replays the match by itself, so one replay is quicker than several of them.
        if any(type(leaf.event) in REVIEWS for leaf in new):
            return False
        try:
            for leaf in new:
                self.match.accept(leaf.event)
        except Impossible:
            return False
        self.mark = leaf_hash(leaves[-1])
        return True


def brought_up_to(
    kept: ReplayedMatch | None, leaves: Sequence[bytes], texts: Mapping[str, str]
) -> ReplayedMatch:
    if kept and kept.catch_up(leaves, texts):
        return kept
    reader = LeafReader(leaves[0], texts)
    return ReplayedMatch(reader, texts, reader.match(leaves), leaf_hash(leaves[-1]))


@contextmanager
def replaying(
    cache: StateCache,
    match_id: str,
    leaves: Sequence[bytes],
    texts: Mapping[str, str],
    keep_ended: bool = False,
) -> Iterator[Match]:
    """The match, for this thread alone until the block ends.

    Readers never get the writer's copy, which holds events as they were sent and not as stored.
    """
    replayed = brought_up_to(cache.borrow(key := ("read", match_id)), leaves, texts)
    yield replayed.match
    if keep_ended or not replayed.match.replay.table.ended:
        cache.keep(key, replayed, len(leaves))
