"""Reads the files named on the command line."""

import sys
from functools import partial
from itertools import islice
from pathlib import Path

from events.formats.lines import BadLine, MalformedLog
from events.formats.logs import Log, read_log
from events.match import limits
from events.refusals import Malformed

_CHUNK = 64 * 1024


def read_file(name: str, limit: int) -> bytes:
    """Stops a little past the limit, which is enough to refuse a file of any size."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(limit + 1)
        with Path(name).open("rb") as file:
            # Asking for it all at once would allocate the whole limit for each small file.
            return b"".join(islice(iter(partial(file.read, _CHUNK), b""), limit // _CHUNK + 1))
    except OSError as error:
        raise Malformed(
            "{file} cannot be read ({why}). Check the name of the file.",
            file=name.encode(errors="replace").decode(),
            why=error.strerror,
        ) from None


def read_a_log(name: str, first: int | None = None) -> Log:
    try:
        data = read_file(name, limits.FILE_BYTES)
    except Malformed as error:
        raise MalformedLog(BadLine(0, error)) from None
    return read_log(data, first)
