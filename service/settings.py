"""Where the data is, and which servers to use."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, make_url

DEFAULT_DATA = Path("tablelog-data")

_FORMS = {
    "database_url": (
        r"(postgres(ql)?|sqlite)(\+\w+)?://.*",
        "postgresql://USER:PASSWORD@HOST/DATABASE",
    ),
    "broker_url": (r"rediss?://.+", "redis://HOST:6379/0"),
    "log_level": (r"(?i)info|warning|error", "info, warning or error"),
    "public_url": (r"https?://[\w.:\[\]-]+/?", "https://club.example.org, with no path"),
    "proxies": (r"[0-9]", "1: the number of proxies before the server"),
    "rate_limit": (r"[0-9]{1,9}", "1000: requests a second, or 0 for no limit"),
    "webhook_networks": (r".+", "192.168.0.0/16,127.0.0.1: networks, with commas between"),
}


class BadSetting(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"{_variable(name)} must look like {_FORMS[name][1]}.")


def _variable(name: str) -> str:
    return f"TABLELOG_{name.upper()}"


def _read(name: str, text: str) -> Any:
    if not re.fullmatch(_FORMS[name][0], text := text.strip()):
        raise BadSetting(name)
    if name == "webhook_networks":
        try:
            return tuple(ip_network(one.strip(), strict=False) for one in text.split(","))
        except ValueError:
            raise BadSetting(name) from None
    return int(text) if text.isdigit() else text


@dataclass(frozen=True, slots=True)
class Settings:
    data: Path = DEFAULT_DATA
    # These can hold passwords.
    database_url: str | None = field(default=None, repr=False)
    broker_url: str | None = field(default=None, repr=False)
    log_level: str = "warning"
    public_url: str | None = None
    """Where phones reach it, if that is none of this computer's own addresses."""
    proxies: int = 0
    rate_limit: int = 1_000
    """Requests a second for each token. 0 is no limit."""
    webhook_networks: tuple[IPv4Network | IPv6Network, ...] = ()
    """The private or local networks that webhooks may go to."""
    listens_on: str = "127.0.0.1"
    on_a_laptop: bool = False
    """Whether `tablelog start` runs it. The first club's organisers then look after it."""

    @classmethod
    def from_environment(cls, data: Path) -> Self:
        return cls(
            data.absolute(),
            **{
                name: _read(name, text)
                for name in _FORMS
                if (text := os.environ.get(_variable(name)))
            },
        )

    @property
    def keys(self) -> Path:
        return self.data / "keys"

    @property
    def evidence(self) -> Path:
        return self.data / "evidence"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def websites(self) -> Path:
        return self.data / "websites"

    @property
    def database(self) -> URL:
        if self.database_url and not self.is_sqlite:
            return make_url(self.database_url)
        return URL.create("sqlite", database=str(self.sqlite_file))

    @property
    def is_sqlite(self) -> bool:
        return not self.database_url or self.database_url.startswith("sqlite")

    @property
    def sqlite_file(self) -> Path:
        named = self.is_sqlite and self.database_url and make_url(self.database_url).database
        return Path(named) if named else self.data / "tablelog.sqlite3"

    @property
    def has_a_sqlite_file(self) -> bool:
        return self.is_sqlite and self.sqlite_file.exists()

    @property
    def lacks_its_sqlite_file(self) -> bool:
        return self.is_sqlite and not self.sqlite_file.exists()

    @property
    def moving_file(self) -> Path:
        """Says where the SQLite database is during a move to PostgreSQL."""
        return self.data / "moving.sqlite3"
