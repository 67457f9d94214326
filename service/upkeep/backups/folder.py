"""The backups in the data folder: their names, and which of them are kept."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from events.stamps import as_datetime, now
from service.settings import Settings
from service.upkeep.backups.contents import Contents, contents_of

_STAMP = "%Y%m%d-%H%M%S-%f"


class Occasion(StrEnum):
    PLAY = "automatic"
    ROUND = "round-begun"
    STOP = "at-stop"
    DAILY = "daily"
    """Earlier releases made these."""
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"
    ASKED = "on-request"
    UPLOADED = "uploaded"


ROUTINE = (Occasion.PLAY, Occasion.ROUND, Occasion.STOP, Occasion.DAILY)

_LATEST_KEPT = {
    ROUTINE: 12,
    (Occasion.ROUND,): 12,
    (Occasion.UPGRADE,): 3,
    (Occasion.RESTORE,): 5,
    (Occasion.ASKED,): 5,
    (Occasion.UPLOADED,): 2,
}
_PERIODS_KEPT = {"%Y%m%d%H": 12, "%Y%m%d": 7, "%Y%m": 12}
"""For how many hours, days and months the last routine backup of each is kept."""

_NAME = re.compile(rf"(?:tablelog-)?({'|'.join(Occasion)})-(\d{{8}}-\d{{6}}-\d{{6}})\.zip")


@dataclass(frozen=True, slots=True)
class Backup:
    file: Path
    occasion: Occasion
    stamp: datetime
    """Each is later than all before it, also if the clock was set back."""
    made: datetime

    @property
    def contents(self) -> Contents | None:
        return contents_of(self.file)

    @property
    def is_tablelogs_own(self) -> bool:
        """Says whether an erasure rewrites it. One from before an upgrade is left as it is."""
        return self.occasion in (*ROUTINE, Occasion.RESTORE) and not self.was_copied_here

    @property
    def was_copied_here(self) -> bool:
        # A download has a longer name. It may hold the only copy of its videos.
        return not self.file.name.startswith(self.occasion)


def listing(settings: Settings) -> list[Backup]:
    """Lists the newest first. `tablelog restore` leaves its own in the data folder itself."""
    found = []
    for file in (*settings.backups.glob("*.zip"), *settings.data.glob("*.zip")):
        with suppress(FileNotFoundError):
            if name := _NAME.fullmatch(file.name):
                stamp = datetime.strptime(f"{name[2]}Z", f"{_STAMP}%z")
                written = datetime.fromtimestamp(file.stat().st_mtime, UTC)
                found.append(Backup(file, Occasion(name[1]), stamp, min(stamp, written)))
    return sorted(found, key=lambda backup: backup.stamp, reverse=True)


def place_for(settings: Settings, occasion: Occasion) -> Path:
    settings.backups.mkdir(mode=0o700, exist_ok=True)
    after = (one.stamp + timedelta(milliseconds=1) for one in listing(settings))
    return settings.backups / f"{occasion}-{max([as_datetime(now()), *after]):{_STAMP}}.zip"


def to_fall_back_on(settings: Settings) -> Backup | None:
    """Finds the newest that can be read. What a restore has discarded is never offered again."""
    for backup in listing(settings):
        if backup.occasion is Occasion.RESTORE:
            break
        if backup.occasion is not Occasion.UPLOADED and backup.contents:
            return backup
    return None


def prune(settings: Settings) -> None:
    """Prunes by count and not by age, so a laptop that was shut for a year loses nothing."""
    own = [
        backup
        for backup in listing(settings)
        if backup.file.parent == settings.backups and not backup.was_copied_here
    ]
    for backup in set(own).difference(_worth_keeping(own)):
        with suppress(OSError):  # Windows cannot delete one that is being downloaded.
            backup.file.unlink()


def _worth_keeping(newest_first: list[Backup]) -> Iterable[Backup]:
    for occasions, most in _LATEST_KEPT.items():
        yield from [one for one in newest_first if one.occasion in occasions][:most]
    routine = [one for one in reversed(newest_first) if one.occasion in ROUTINE]
    for period, most in _PERIODS_KEPT.items():
        lasts = {f"{one.made.astimezone():{period}}": one for one in routine}
        yield from list(lasts.values())[-most:]
