"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from events.stamps import new_id


@contextmanager
def replacing(path: Path, mode: int = 0o600, prefix: str = ".") -> Iterator[BinaryIO]:
    """Gives a draft, whose name has that prefix, and puts it in the file's place at the end."""
    draft = path.with_name(prefix + new_id())
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_privately(path: Path, content: bytes, overwrite: bool = True) -> None:
    """Writes a file durably, and for its owner's eyes only."""
    if not overwrite and path.exists():
        raise FileExistsError(path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)
    if os.name == "posix":
        # Until its folder is on disk too, a power cut can lose the file's name.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
