"""Each club's folder of files. A file is named by its SHA-256, so it is never changed."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from events.messages import say
from events.refusals import Conflict
from service.settings import Settings
from worker.scrubbing import UNFINISHED

_IN_AN_ARCHIVE = "evidence"
_HASH = re.compile("[0-9a-f]{64}")


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class EvidenceFiles:
    def __init__(self, settings: Settings, club_id: str) -> None:
        self._settings, self._club_id = settings, club_id

    def path(self, file: str) -> Path:
        """A club that was moved here brings its own log, which must not name any other path."""
        if not (_HASH.fullmatch(file) and self._club_id.isalnum()):
            raise ValueError(f"{file[:80]!r} is not the hash of a file")
        return self._settings.evidence / self._club_id / file

    def take(self, whole: Path, file: str) -> None:
        self.path(file).parent.mkdir(parents=True, exist_ok=True)
        whole.replace(self.path(file))

    def remove(self, files: Iterable[str]) -> None:
        try:
            for file in files:
                self.path(file).unlink(missing_ok=True)
        except PermissionError:  # Windows cannot delete a file that is being sent.
            raise Conflict(
                say("Someone is watching that video. Close it, and try again.")
            ) from None

    def pack(self, archive: ZipFile, files: Iterable[str]) -> None:
        """Videos are compressed already."""
        for file in sorted(files):
            if self.path(file).exists():
                archive.write(self.path(file), self._packed(file), ZIP_STORED)

    def unpack(self, archive: ZipFile, files: Iterable[str]) -> None:
        """Raises ValueError if one of them is not the file that its name says."""
        packed = set(archive.namelist())
        for file in (one for one in files if self._packed(one) in packed):
            if self.path(file).exists() and hash_of(self.path(file)) == file:
                continue
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=self._settings.data) as folder:
                with (
                    archive.open(self._packed(file)) as old,
                    (draft := Path(folder, file)).open("wb") as new,
                ):
                    shutil.copyfileobj(old, new)
                if hash_of(draft) != file:
                    raise ValueError(f"the video or photo {file[:12]} was changed")
                self.take(draft, file)

    def changed(self, files: Iterable[str]) -> Iterator[Path]:
        """Those that are here, and no longer have the hash that the log holds."""
        paths = map(self.path, sorted(files))
        return (path for path in paths if path.exists() and hash_of(path) != path.name)

    def _packed(self, file: str) -> str:
        return f"{_IN_AN_ARCHIVE}/{self._club_id}/{file}"
