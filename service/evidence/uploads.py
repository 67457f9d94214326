"""A file that arrives piece by piece, and can go on from wherever its connection broke."""

import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import filetype
from filelock import FileLock, Timeout

from events.refusals import Conflict, Malformed, PastLimit, Unavailable
from service.settings import Settings

LARGEST_FILE = 16 * 2**30
"""Half an hour from a phone is about 4 GB at its usual setting, and 12 GB at 4K and 60 frames."""

_LEFT_FOR_THE_DATABASE = 2**30
_SECONDS_KEPT = 2 * 24 * 60 * 60
_ENOUGH_TO_TELL = 8192
_PHOTOS = {f"image/{kind}" for kind in ("jpeg", "png", "gif", "webp", "heic", "avif")}


class Upload:
    def __init__(self, settings: Settings, match_id: str, whose: str, size: int) -> None:
        # `whose` tells it from every other upload to the match.
        if size > LARGEST_FILE:
            raise PastLimit("This is over the limit of 16 GB a file. Trim the video first.")
        self.size, self._folder = size, settings.evidence / "uploads"
        name = f"{_mark(match_id)}-{_mark(f'{whose} {size}')}"
        self.part, self._finished = (self._folder / f"{name}.{end}" for end in ("part", "done"))

    @property
    def file(self) -> str | None:
        """Gives the hash once the file is attached, so that a sender need not send it again."""
        with suppress(FileNotFoundError):
            return self._finished.read_text() or None
        return None

    @property
    def received(self) -> int:
        with suppress(FileNotFoundError):
            return self.part.stat().st_size
        return 0

    @property
    def media(self) -> str:
        return _media_of(self.part)

    @contextmanager
    def held(self) -> Iterator[None]:
        # A piece that is sent again may arrive while the first is still being written.
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.part.with_suffix(".lock"), timeout=1):
                yield
        except FileNotFoundError:
            raise Conflict(
                "A player of this match was erased, and the file was dropped with them."
            ) from None
        except Timeout:
            raise Unavailable("This file is still being stored. Try again in a moment.") from None

    def add(self, offset: int, piece: bytes) -> None:
        if offset != (received := self.received):
            raise Conflict(
                "The server has {count} bytes of this file. Go on from there.",
                count=received,
                details={"received": received},
            )
        if offset + len(piece) > self.size:
            raise Malformed("This piece goes past the size that was given for the file.", "size")
        if not offset:
            self._drop_abandoned_ones()
            if len(piece) >= min(self.size, _ENOUGH_TO_TELL):
                _media_of(piece[:_ENOUGH_TO_TELL])
        if shutil.disk_usage(self._folder).free < self.size - offset + _LEFT_FOR_THE_DATABASE:
            raise Conflict("The server's disk is too full for this file. Make room, or trim it.")
        with self.part.open("r+b" if offset else "wb") as stream:
            stream.seek(offset)
            stream.write(piece)
            stream.flush()
            os.fsync(stream.fileno())

    def finish(self, file: str) -> None:
        self._finished.write_text(file)

    def _drop_abandoned_ones(self) -> None:
        for file in self._folder.iterdir():
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _SECONDS_KEPT:
                    file.unlink()


def drop_uploads(settings: Settings, match_ids: Collection[str]) -> None:
    """Deletes what has arrived so far of any file for these matches."""
    marks = set(map(_mark, match_ids))
    for part in (settings.evidence / "uploads").glob("*.part"):
        if part.name.partition("-")[0] in marks:
            part.unlink(missing_ok=True)


def _mark(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def _media_of(content: bytes | Path) -> str:
    """Goes by the content alone, because a file's name and type are whatever the sender says."""
    media: str = filetype.guess_mime(content) or ""
    if not (media.startswith("video/") or media in _PHOTOS):
        raise Malformed(
            "This is no video or photo. Choose one such as MP4, MOV, WebM, JPEG, PNG or HEIC."
        )
    return media
