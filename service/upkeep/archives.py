"""The ZIP files that hold a backup or a club. They hold keys, so only their owner can read them."""

import errno
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from sqlalchemy.exc import OperationalError, StatementError

from worker.scrubbing import UNFINISHED


class BadArchive(Exception):
    """Says in a sentence why it cannot be used."""


@contextmanager
def writing_archive(file: Path) -> Iterator[ZipFile]:
    """The file appears only once it is whole. It replaces an earlier archive, and nothing else."""
    if file.exists() and not is_zipfile(file):
        raise FileExistsError(errno.EEXIST, "another kind of file has that name")
    prefix = f"{file.name}.{UNFINISHED}"
    for left_behind in file.parent.glob(f"{escape(prefix)}*"):
        left_behind.unlink(missing_ok=True)
    handle, draft = tempfile.mkstemp(prefix=prefix, dir=file.parent)
    try:
        with os.fdopen(handle, "wb") as output:
            with ZipFile(output, "w", ZIP_DEFLATED) as archive:
                yield archive
            output.flush()
            os.fsync(output.fileno())
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def reading_archive(file: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            yield archive
    except OperationalError:
        raise
    except (BadZipFile, zlib.error, LookupError, ValueError, TypeError, StatementError) as error:
        why = str(error).partition("\n")[0]
        raise BadArchive(f"It is damaged, or is another kind of file ({why}).") from None
