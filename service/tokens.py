"""API tokens and their roles. Only a token's hash is stored."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    ForeignKey,
    String,
    Table,
    bindparam,
    insert,
    select,
    update,
)

from events.store.log import Recorder
from events.store.roles import Role
from events.store.stamps import new_id, now
from events.store.tables import metadata

tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id"), nullable=False),
    Column("hash", String, nullable=False, unique=True),
    Column("role", String, nullable=False),
    Column("name", String, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("revoked", BigInteger),
)

_SELECT = select(tokens.c.id, tokens.c.club_id, tokens.c.role, tokens.c.name)
_BY_HASH = _SELECT.where(tokens.c.hash == bindparam("hash"), tokens.c.revoked.is_(None))


@dataclass(frozen=True, slots=True)
class Holder:
    """Whoever holds one token."""

    id: str
    club_id: str
    role: Role
    name: str

    @property
    def recorder(self) -> Recorder:
        return Recorder(self.id, self.club_id, self.role)


def issue(connection: Connection, club_id: str, role: Role, name: str = "") -> str:
    token = f"tl_{secrets.token_urlsafe(32)}"
    row = {"id": new_id(), "club_id": club_id, "role": str(role), "name": name, "created": now()}
    connection.execute(insert(tokens), row | {"hash": _hash(token)})
    return token


def holder_of(connection: Connection, token: str) -> Holder | None:
    row = connection.execute(_BY_HASH, {"hash": _hash(token)}).first()
    return _holder(*row) if row else None


def names_of(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """Revoked ones too: the log names its recorders for good."""
    query = select(tokens.c.id, tokens.c.name).where(tokens.c.id.in_(ids))
    return dict(connection.execute(query).all())


def in_use(connection: Connection, club_id: str) -> list[Holder]:
    query = _SELECT.where(tokens.c.club_id == club_id, tokens.c.revoked.is_(None))
    return [_holder(*row) for row in connection.execute(query.order_by(tokens.c.created))]


def revoke(connection: Connection, club_id: str, token_id: str) -> bool:
    live = (tokens.c.club_id == club_id, tokens.c.id == token_id, tokens.c.revoked.is_(None))
    return bool(connection.execute(update(tokens).where(*live).values(revoked=now())).rowcount)


def _holder(id: str, club_id: str, role: str, name: str) -> Holder:
    return Holder(id, club_id, Role(role), name)


def _hash(token: str) -> str:
    """A token is 256 random bits, so it needs no salt and no slow hash."""
    return sha256(token.encode(errors="replace")).hexdigest()
