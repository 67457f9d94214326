"""C2SP signed notes and checkpoints, with Ed25519."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from events.messages import Message, say

_ED25519 = b"\1"
_DASH = "\u2014"
_SIGNATURE = re.compile(rf"^{_DASH} ([^\s+]+) ([A-Za-z0-9+/=]+)\n", re.M)


class NotProved(Exception):
    """Says in a sentence what does not hold."""

    @property
    def why(self) -> Message:
        [said] = self.args
        return said if isinstance(said, Message) else say("{text}", text=said)


def encode(raw: bytes) -> str:
    return b64encode(raw).decode()


def decode(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise NotProved(say("A hash, key or signature is not base64.")) from None


@dataclass(frozen=True, slots=True)
class Verifier:
    name: str
    public_key: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads NAME+ID+KEY."""
        found = re.fullmatch(r"([^\s+]+)\+[0-9a-f]{8}\+(\S{44})", text.strip())
        if not found or str(verifier := cls(found[1], decode(found[2])[1:])) != found[0]:
            raise NotProved(say("The key is not an Ed25519 verifier key."))
        return verifier

    def __str__(self) -> str:
        return f"{self.name}+{self.key_id.hex()}+{encode(_ED25519 + self.public_key)}"

    @property
    def key_id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public_key).digest()[:4]

    @property
    def fingerprint(self) -> str:
        """Hashes the key alone, so that the fingerprint stays when a new epoch changes the name."""
        return in_groups(sha256(self.public_key).digest()[:16])

    def open(self, note: str) -> str:
        """Gives the note's text, if this key signed it. Other keys' signatures are ignored."""
        text, _, signatures = note.rpartition("\n\n")
        if _SIGNATURE.sub("", signatures):
            raise NotProved(say("There is unsigned text among the signatures."))
        for name, signed in _SIGNATURE.findall(signatures):
            if name == self.name and (raw := decode(signed))[:4] == self.key_id:
                try:
                    Ed25519PublicKey.from_public_bytes(self.public_key).verify(
                        raw[4:], f"{text}\n".encode()
                    )
                except (InvalidSignature, ValueError):
                    break
                return f"{text}\n"
        raise NotProved(say("A signature is missing, or is not the club's."))


@dataclass(frozen=True, slots=True)
class Signer:
    name: str
    key: Ed25519PrivateKey

    @property
    def verifier(self) -> Verifier:
        return Verifier(self.name, self.key.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        signature = self.verifier.key_id + self.key.sign(text.encode())
        return f"{text}\n{_DASH} {self.name} {encode(signature)}\n"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, note: str) -> Self:
        """Reads it without checking a signature."""
        if not (found := re.match(r"(\S+)\n(0|[1-9][0-9]{0,17})\n(\S{44})\n", note)):
            raise NotProved(say("This is not a checkpoint."))
        return cls(found[1], int(found[2]), decode(found[3]))

    @classmethod
    def open(cls, note: str, public_key: bytes) -> Self:
        # A club's key goes by the name of the origin that it signs for.
        return cls.parse(Verifier(cls.parse(note).origin, public_key).open(note))

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{encode(self.root)}\n"


def in_groups(raw: bytes) -> str:
    return raw.hex("-", 2)


@dataclass(frozen=True, slots=True)
class Mark:
    """A number with the beginning of a hash, short enough to copy down: a seal or a receipt."""

    number: int
    hash: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads NUMBER:HASH, with at least 12 bytes of the hash in hex, or all of it in base64."""
        typed = text if ":" in text else ":".join(text.split(maxsplit=1))
        number, _, rest = "".join(typed.split()).partition(":")
        if re.fullmatch(r"[1-9][0-9]{0,17}", number):
            if re.fullmatch(r"([0-9a-fA-F]{2}){12,32}", digits := rest.replace("-", "")):
                return cls(int(number), bytes.fromhex(digits))
            if len(rest) == 44:
                return cls(int(number), decode(rest))
        raise NotProved(
            say("{text} is not a seal or a receipt, such as 214:3fa9-…", text=text[:80])
        )

    def __str__(self) -> str:
        return f"{self.number}:{in_groups(self.hash[:12])}"
