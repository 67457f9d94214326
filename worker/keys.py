"""Each club's signing key, and the last checkpoint that it signed, outside the database."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.ledger.notes import Checkpoint, NotProved
from events.refusals import Conflict
from events.stamps import new_id
from worker.files import write_privately

T = TypeVar("T")


def read_key(pem: bytes) -> Ed25519PrivateKey:
    key = serialization.load_pem_private_key(pem, None)
    if not isinstance(key, Ed25519PrivateKey):
        raise ValueError("The key is not an Ed25519 key")
    return key


class Keys:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, club_id: str) -> Path:
        return self._folder / f"{club_id}.pem"

    def find(self, club_id: str) -> Ed25519PrivateKey | None:
        return _read(self.path(club_id), read_key)

    def create(self, club_id: str) -> Ed25519PrivateKey:
        """Makes a key unless there is one. The club must be locked, or two processes could each."""
        pem = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        with suppress(FileExistsError):
            write_privately(self.path(club_id), pem, overwrite=False)
        return read_key(self.path(club_id).read_bytes())

    def set_aside(self, club_id: str) -> None:
        with suppress(FileNotFoundError):
            self.path(club_id).rename(self._folder / f"{club_id}.unused-{new_id()}")

    def _witness(self, club_id: str) -> Path:
        return self._folder / f"{club_id}.checkpoint"

    def last_signed(self, club_id: str) -> Checkpoint | None:
        return _read(self._witness(club_id), lambda note: Checkpoint.parse(note.decode()))

    def note_signed(self, club_id: str, note: str) -> None:
        write_privately(self._witness(club_id), note.encode())


def _read(path: Path, parse: Callable[[bytes], T]) -> T | None:
    try:
        return parse(path.read_bytes()) if path.exists() else None
    except (ValueError, NotProved):
        raise Conflict(
            "The file keys/{name} is damaged. Restore it, or remove it.", name=path.name
        ) from None
