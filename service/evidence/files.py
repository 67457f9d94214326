"""Each club's folder of files. A file is named by its SHA-256, so it is never changed."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_STORED, ZipFile

from events.commands.matches import evidence
from events.refusals import Conflict
from events.store.repository import Repository
from service.settings import Settings
from service.upkeep.archives import Archive
from worker.scrubbing import workspace

_IN_AN_ARCHIVE = "evidence"
_HASH = re.compile("[0-9a-f]{64}")


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class EvidenceFiles:
    def __init__(self, settings: Settings, club_id: str) -> None:
        self._settings, self._club_id = settings, club_id

    def path(self, file: str) -> Path:
        # A club that was moved here brings its own log, which must not name any other path.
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
            raise Conflict("Someone is watching that video. Close it, and try again.") from None

    def pack(self, archive: ZipFile, files: Iterable[str]) -> None:
        """Adds files to the archive as they are, because videos are compressed already."""
        for file in sorted(files):
            with suppress(FileNotFoundError):  # It is missing, or has just been erased.
                archive.write(self.path(file), self._packed(file), ZIP_STORED)

    def not_in(self, archive: Archive, files: Iterable[str]) -> set[str]:
        """Picks the files that are here, and that the archive lacks."""
        return {
            file for file in self.every().intersection(files) if self._packed(file) not in archive
        }

    def unpack(self, archive: Archive, files: Iterable[str]) -> None:
        """Copies files out of the archive. It raises ValueError if one has another hash."""
        for file in (one for one in files if self._packed(one) in archive):
            if self.path(file).exists() and hash_of(self.path(file)) == file:
                continue
            with workspace(self._settings.data) as folder:
                archive.extract(self._packed(file), draft := folder / file)
                if hash_of(draft) != file:
                    raise ValueError(f"the video or photo {file[:12]} was changed")
                self.take(draft, file)

    def every(self) -> set[str]:
        names = (path.name for path in (self._settings.evidence / self._club_id).glob("*"))
        return set(filter(_HASH.fullmatch, names))

    def changed(self, files: Iterable[str]) -> Iterator[Path]:
        """Finds the files that no longer have the hash that the log holds."""
        paths = map(self.path, sorted(files))
        return (path for path in paths if path.exists() and hash_of(path) != path.name)

    def _packed(self, file: str) -> str:
        return f"{_IN_AN_ARCHIVE}/{self._club_id}/{file}"


class MissingFile(NamedTuple):
    file: str
    match: str
    players: list[str]

    def __str__(self) -> str:
        whose = f"match {self.match} ({', '.join(self.players)})"
        return f"The video or photo {self.file[:12]} of {whose} is missing. Attach or delete it."


def missing_files(repo: Repository, settings: Settings) -> list[MissingFile]:
    """Lists the files that the log says a match has, and that are not in the data folder."""
    club, here = repo.club, EvidenceFiles(settings, repo.club_id).every()
    return [
        MissingFile(file, id, [one.label for one in repo.match(id).roster.players])
        for id in club.evidence
        if id not in club.superseded
        for file in sorted(evidence.kept_files(club, [id]) - here)
    ]
