"""The messages of a page's feed. Each is made and compressed once, for all who follow it."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import msgspec

GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"

Run = str | list[int]
"""A new line, or where some lines that are kept begin in the old page, and how many they are."""


class PageMessage:
    def __init__(self, event: str, data: object) -> None:
        self.plain = b"event: %s\ndata: %s\n\n" % (event.encode(), msgspec.json.encode(data))

    @cached_property
    def packed(self) -> bytes:
        """Blocks that refer to nothing before them, and so can go on any reader's gzip stream."""
        packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        return packer.compress(self.plain) + packer.flush(zlib.Z_SYNC_FLUSH)


def changes(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """Gives the new lines in terms of the old, in one pass, where difflib is quadratic."""
    alone = {line: at for at, line in enumerate(old)}
    paired = {pair: at for at, pair in enumerate(pairwise(old))}
    runs: list[Run] = []
    for line, following in pairwise([*new, ""]):
        last = runs[-1] if runs else ""
        if isinstance(last, list) and (end := sum(last)) < len(old) and old[end] == line:
            last[1] += 1
        else:
            at = paired.get((line, following), alone.get(line))
            runs.append(line if at is None else [at, 1])
    return runs
