"""The ZIP files that hold a backup or a club. They hold keys, so only their owner can read them."""

import errno
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from sqlalchemy.exc import OperationalError, StatementError

from worker.files import replacing
from worker.scrubbing import UNFINISHED

# A password, or a method of compression that Python lacks, gives a RuntimeError.
_NOT_UNZIPPED = (BadZipFile, zlib.error, EOFError, RuntimeError)


class BadArchive(Exception):
    """Says in a sentence why it cannot be used."""


@contextmanager
def writing_archive(file: Path) -> Iterator[ZipFile]:
    # The file appears only once it is whole. It replaces an earlier archive, and nothing else.
    if file.exists() and not is_zipfile(file):
        raise FileExistsError(errno.EEXIST, "another kind of file has that name")
    prefix = f"{file.name}.{UNFINISHED}"
    for left_behind in file.parent.glob(f"{escape(prefix)}*"):
        left_behind.unlink(missing_ok=True)
    with replacing(file, prefix=prefix) as output, ZipFile(output, "w", ZIP_DEFLATED) as archive:
        yield archive


class Archive:
    """A ZIP whose files go by the names they were written under, in whatever folder."""

    def __init__(self, zipped: ZipFile, marker: str) -> None:
        # Every archive of its kind has a file called `marker`.
        self._zipped = zipped
        # Some Windows programs write their own kind of slash.
        names = {name.replace("\\", "/"): name for name in zipped.namelist()}
        folders = [name.removesuffix(marker) for name in names if name.split("/")[-1] == marker]
        if len(folders) != 1:
            raise BadArchive(f"It must hold one file called {marker}, and holds {len(folders)}.")
        self._names = {
            name.removeprefix(folders[0]): stored
            for name, stored in names.items()
            if name.startswith(folders[0]) and not name.endswith("/")
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def open(self, name: str) -> IO[bytes]:
        return self._zipped.open(self._names[name])

    def read(self, name: str) -> bytes:
        return self._zipped.read(self._names[name])

    def extract(self, name: str, to: Path) -> None:
        with self.open(name) as packed, to.open("wb") as file:
            shutil.copyfileobj(packed, file)


@contextmanager
def reading_archive(file: Path, marker: str) -> Iterator[Archive]:
    try:
        with ZipFile(file) as zipped:
            yield Archive(zipped, marker)
    except OperationalError:
        raise
    except (*_NOT_UNZIPPED, LookupError, ValueError, TypeError, StatementError) as error:
        why = str(error).partition("\n")[0]
        raise BadArchive(f"It is damaged, or is another kind of file ({why}).") from None
