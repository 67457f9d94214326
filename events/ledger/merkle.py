"""RFC 6962 Merkle trees. Each kind of proof has a check that needs no storage."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from hashlib import sha256

EMPTY_ROOT = sha256().digest()

Subtrees = Callable[[int, int], bytes]
"""Gives the hash of the full subtree of 2**level leaves that ends with the leaf at a position."""


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def _half(size: int) -> int:
    """Gives the largest power of two below the size."""
    return 1 << (size - 1).bit_length() - 1


class Tree:
    """Leaves have positions from 1, as in a club's log. A range is (start, end]."""

    def __init__(self, subtrees: Subtrees) -> None:
        self._subtrees = subtrees
        self._known: dict[tuple[int, int], bytes] = {}

    def root(self, size: int) -> bytes:
        return self._hash(0, size) if size else EMPTY_ROOT

    def _hash(self, start: int, end: int) -> bytes:
        size = end - start
        if size & (size - 1) == 0:
            return self._subtrees(size.bit_length() - 1, end)
        if (start, end) not in self._known:  # Most proofs of a bundle share the right-hand edge.
            middle = start + _half(size)
            self._known[start, end] = node_hash(self._hash(start, middle), self._hash(middle, end))
        return self._known[start, end]

    def prove_inclusion(self, position: int, size: int) -> list[bytes]:
        return [self._hash(*sibling) for sibling in _siblings(position, size)][::-1]

    def prove_consistency(self, old_size: int, size: int) -> list[bytes]:
        return [self._hash(*part) for part in _consistency_ranges(old_size, size)][::-1]


def _siblings(position: int, size: int, stop_at_edge: bool = False) -> Iterator[tuple[int, int]]:
    """Walks from the root down to the leaf, or to the subtree that ends with it."""
    start, end = 0, size
    while end - start > 1 and not (stop_at_edge and end == position):
        middle = start + _half(end - start)
        if position <= middle:
            yield middle, end
            end = middle
        else:
            yield start, middle
            start = middle


def _consistency_ranges(old_size: int, size: int) -> list[tuple[int, int]]:
    ranges = list(_siblings(old_size, size, stop_at_edge=True))
    # The old tree's last subtree comes too, unless it is the whole old tree, whose root is known.
    start = max((end for _, end in ranges if end < old_size), default=0)
    return [*ranges, (start, old_size)] if start else ranges


def check_inclusion(
    leaf: bytes, position: int, size: int, proof: Sequence[bytes], root: bytes
) -> bool:
    siblings = list(_siblings(position, size))[::-1]
    if not 1 <= position <= size or len(proof) != len(siblings) or not _are_hashes(leaf, *proof):
        return False
    for (_, end), sibling in zip(siblings, proof, strict=True):
        leaf = node_hash(sibling, leaf) if end < position else node_hash(leaf, sibling)
    return leaf == root


def check_consistency(
    old_size: int, old_root: bytes, size: int, proof: Sequence[bytes], root: bytes
) -> bool:
    if not 1 <= old_size <= size:
        return False
    ranges = _consistency_ranges(old_size, size)[::-1]
    if len(proof) != len(ranges) or not _are_hashes(*proof):
        return False
    old = new = old_root
    for (_, end), part in zip(ranges, proof, strict=True):
        if end == old_size:
            old = new = part
        elif end < old_size:
            old, new = node_hash(part, old), node_hash(part, new)
        else:
            new = node_hash(new, part)
    return (old, new) == (old_root, root)


def _are_hashes(*values: bytes) -> bool:
    return all(len(value) == len(EMPTY_ROOT) for value in values)


class Frontier:
    """The right-hand edge of a tree, which is all that is needed to extend it."""

    def __init__(self, size: int = 0, subtrees: Subtrees | None = None) -> None:
        self.size = size
        levels = [level for level in reversed(range(size.bit_length())) if size >> level & 1]
        self._edge = (
            [subtrees(level, size >> level << level) for level in levels] if subtrees else []
        )

    def add(self, leaf: bytes) -> list[bytes]:
        """Returns the hashes of the subtrees that this leaf completes, from level 0 up."""
        self.size = subtrees = self.size + 1
        completed = [top := leaf]
        while not subtrees & 1:
            completed.append(top := node_hash(self._edge.pop(), top))
            subtrees >>= 1
        self._edge.append(top)
        return completed

    def root(self) -> bytes:
        edge = self._edge or [EMPTY_ROOT]
        return reduce(lambda right, left: node_hash(left, right), reversed(edge))
