"""Where the data is, and which servers to use."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sqlalchemy import URL, make_url

DEFAULT_DATA = Path("tablelog-data")


@dataclass(frozen=True, slots=True)
class Settings:
    data: Path = DEFAULT_DATA
    # These can hold passwords.
    database_url: str | None = field(default=None, repr=False)
    broker_url: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls, data: Path) -> Self:
        return cls(
            data.absolute(),
            os.environ.get("TABLELOG_DATABASE_URL") or None,
            os.environ.get("TABLELOG_BROKER_URL") or None,
        )

    @property
    def keys(self) -> Path:
        return self.data / "keys"

    @property
    def database(self) -> URL:
        if self.database_url:
            return make_url(self.database_url)
        return URL.create("sqlite", database=str(self.data / "tablelog.sqlite3"))
