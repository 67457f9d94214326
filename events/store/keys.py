"""Each club's signing key, and the last checkpoint that it signed, outside the database."""

import os
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.ledger.notes import Checkpoint


def write_privately(path: Path, content: bytes, overwrite: bool = True) -> None:
    """Whole or not at all, on disk before it returns, and readable only by its owner."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        (os.replace if overwrite else os.link)(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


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
        return read_key(self.path(club_id).read_bytes()) if self.path(club_id).exists() else None

    def create(self, club_id: str) -> Ed25519PrivateKey:
        """If another process makes one first, that one stands."""
        pem = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        with suppress(FileExistsError):
            write_privately(self.path(club_id), pem, overwrite=False)
        return read_key(self.path(club_id).read_bytes())

    def _witness(self, origin: str) -> Path:
        return self._folder / f"{sha256(origin.encode()).hexdigest()[:32]}.checkpoint"

    def last_signed(self, origin: str) -> Checkpoint | None:
        path = self._witness(origin)
        return Checkpoint.parse(path.read_text("utf-8")) if path.exists() else None

    def note_signed(self, origin: str, note: str) -> None:
        write_privately(self._witness(origin), note.encode())
