"""The folders in which leagues' websites are kept up to date.

A folder belongs to this computer, so the choice is in the data folder and not in the database.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from events.refusals import Conflict, Malformed
from service.settings import Settings
from worker.files import replacing, write_privately

FILES = (
    *("index.html", "en.html", "ko.html", "record.html"),
    *("bundle.json", "site.css", "icon.svg"),
)
"""Tablelog writes and deletes no others."""

_MARKER = ".tablelog-website"
"""It names the league whose files these are."""


class Website(msgspec.Struct, frozen=True):
    club: str
    league: str
    folder: str
    language: str
    """That of `index.html`."""

    @property
    def present(self) -> list[Path]:
        with suppress(OSError):
            return list(filter(Path.exists, self._files))
        return []

    @property
    def written(self) -> datetime | None:
        with suppress(OSError):
            times = [file.stat().st_mtime for file in self.present]
            return datetime.fromtimestamp(max(times), UTC) if times else None
        return None

    @property
    def _files(self) -> list[Path]:
        return [Path(self.folder, name) for name in FILES]

    def write(self, files: Mapping[str, bytes]) -> None:
        """Leaves alone what has not changed, so that a drive has nothing to sync."""
        # An unplugged drive can leave an empty folder, and someone may have put another site there.
        if _owner(Path(self.folder)) != self.league:
            raise Conflict(
                "The folder is missing, or holds something else now. "
                "Connect its drive, or choose the folder again."
            )
        for file in self._files:
            if (content := files.get(file.name)) is None:
                file.unlink(missing_ok=True)
            elif not file.exists() or file.read_bytes() != content:
                _replace(file, content)


def every(settings: Settings) -> list[Website]:
    found = []
    for file in sorted(settings.websites.glob("*.json")):
        with suppress(FileNotFoundError):
            found.append(msgspec.json.decode(file.read_bytes(), type=Website))
    return found


def keep(settings: Settings, wanted: Website, is_shown: Callable[[Website], bool]) -> Website:
    """Takes the folder as it was typed. A league that is not shown now gives up its folder."""
    folder, known = _folder_at(wanted.folder, settings), every(settings)
    website = msgspec.structs.replace(wanted, folder=str(folder))
    others = [one for one in known if one.league != website.league and Path(one.folder) == folder]
    if any(map(is_shown, others)):
        raise Conflict(
            "Another league keeps its website in {folder}. Stop that one, or choose another.",
            folder=str(folder),
        )
    try:
        folder.mkdir(exist_ok=True)
        if not _owner(folder) and (taken := [name for name in FILES if (folder / name).exists()]):
            raise Conflict(
                "{folder} has files that the website would replace: {files}. "
                "Move them away, or choose a new folder.",
                folder=str(folder),
                files=taken,
            )
        for earlier in (one for one in known if one.league == website.league):
            if Path(earlier.folder) != folder and not _is_taken_down(earlier):
                raise Conflict(
                    "The website cannot be taken out of {folder}. "
                    "Connect its drive, or stop keeping it there first.",
                    folder=earlier.folder,
                )
        _replace(folder / _MARKER, website.league.encode())
    except FileExistsError:
        raise Malformed("{folder} is a file. Choose a folder.", folder=str(folder)) from None
    except OSError as error:
        raise Malformed(
            "Tablelog cannot write to {folder} ({why}). Check the name, and the folder above it.",
            folder=str(folder),
            why=error.strerror,
        ) from None
    for other in others:
        _forget(settings, other.league)
    write_privately(settings.websites / f"{website.league}.json", msgspec.json.encode(website))
    return website


def stop(settings: Settings, league_id: str) -> bool:
    """Returns False if its folder was out of reach, and may still hold the website."""
    is_gone = all(_is_taken_down(one) for one in every(settings) if one.league == league_id)
    _forget(settings, league_id)
    return is_gone


def _is_taken_down(website: Website) -> bool:
    """Tries to empty its folder, because no later erasure would reach a copy that stayed."""
    with suppress(Conflict, OSError):
        website.write({})
        # Without the mark, a writer that has already begun to draw the pages is refused.
        Path(website.folder, _MARKER).unlink()
        return True
    return False


def _forget(settings: Settings, league_id: str) -> None:
    (settings.websites / f"{league_id}.json").unlink(missing_ok=True)
    note_failure(settings, league_id, None)


def note_failure(settings: Settings, league_id: str, why: bytes | None) -> None:
    file = settings.websites / f"{league_id}.failure"
    if why is None:
        file.unlink(missing_ok=True)
    elif why != failure_of(settings, league_id):
        write_privately(file, why)


def failure_of(settings: Settings, league_id: str) -> bytes | None:
    with suppress(FileNotFoundError):
        return (settings.websites / f"{league_id}.failure").read_bytes()
    return None


def _folder_at(typed: str, settings: Settings) -> Path:
    # Windows puts quotes around a path that is copied.
    folder = Path(os.path.expanduser(typed.strip().strip("\"'")))  # noqa: PTH111  It never raises.
    if "\0" in typed or not folder.is_absolute():
        raise Malformed(
            "Give the folder's whole path, such as {example}.",
            example=str(Path.home() / "Dropbox" / "league"),
        )
    folder, data = folder.resolve(), settings.data.resolve()
    if folder.is_relative_to(data) or data.is_relative_to(folder):
        raise Malformed(
            "The club's private data is in {data}. Choose a folder apart from that one.",
            data=str(data),
        )
    return folder


def _owner(folder: Path) -> str | None:
    with suppress(FileNotFoundError):
        return (folder / _MARKER).read_text("ascii", "replace")
    return None


def _replace(file: Path, content: bytes) -> None:
    # A host may read it at any moment, and as another user.
    with replacing(file, mode=0o666) as draft:
        draft.write(content)
