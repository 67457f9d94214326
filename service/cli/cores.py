"""Works through many files on every core, and gives the answers in order."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_FILES_FOR_A_CORE = 24
"""Fewer would not pay for starting a process."""


def on_every_core(work: Callable[[str], T], files: Sequence[str]) -> Iterator[T]:
    cores = min(os.cpu_count() or 1, len(files) // _FILES_FOR_A_CORE)
    if cores < 2 or "-" in files:  # Only this process can read standard input.
        yield from map(work, files)
        return
    from multiprocessing import Pool  # It would slow the audit of one file.

    with Pool(cores) as pool:
        yield from pool.imap(work, files, chunksize=_FILES_FOR_A_CORE // 2)
