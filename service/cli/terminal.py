"""Columns and progress for people at a terminal."""

import re
import sys
import time
from collections.abc import Callable, Sequence
from typing import Self

from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text must not move the cursor or forge a line."""
    return _CONTROL.sub(" ", text)


def columns(rows: Sequence[Sequence[str]], left: Sequence[int]) -> list[str]:
    """Lines up cells by their width on screen, where a Hangul syllable takes two."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index in left else gap + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


class Progress:
    """A count on standard error, once the work has taken long enough to need one."""

    def __init__(self, things: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._things = things
        self._clock = clock
        self._live = sys.stderr.isatty()
        self._due = clock() + 0.5
        self._showing = False

    def __call__(self, done: int, total: int) -> None:
        if self._clock() < self._due:
            return
        self._due = self._clock() + (0.1 if self._live else 2)
        count = f"{done:,} of {total:,} {self._things}"
        sys.stderr.write(f"\r{count}" if self._live else f"{count}\n")
        sys.stderr.flush()
        self._showing = self._live

    def clear(self) -> None:
        """Makes way for other output to the same screen."""
        if self._showing:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._showing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
