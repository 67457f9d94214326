"""What was chosen about this laptop. It is not in the database, so a restore leaves it alone."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from worker.files import write_privately

_FILE = "laptop.json"


class Preferences(msgspec.Struct, frozen=True):
    port: int = 8000
    """It is kept, because printed codes and phones' sign-ins are tied to it."""
    lets_phones_in: bool = False
    address: str | None = None
    """Which of the laptop's addresses phones use, if the organiser has picked one."""
    release: str = ""
    """The one that last ran."""

    @classmethod
    def of(cls, data: Path) -> Self:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((data / _FILE).read_bytes(), type=cls)
        return cls()

    @classmethod
    def change(cls, data: Path, **chosen: object) -> None:
        changed = msgspec.structs.replace(cls.of(data), **chosen)
        write_privately(data / _FILE, msgspec.json.encode(changed))

    @property
    def host(self) -> str:
        return "0.0.0.0" if self.lets_phones_in else "127.0.0.1"
