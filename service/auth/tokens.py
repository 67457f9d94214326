"""Everything that lets someone in. Each is a random secret, of which only the hash is stored."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    String,
    Table,
    bindparam,
    insert,
    literal,
    or_,
    select,
    update,
)

from events.club.roles import Recorder, Role
from events.stamps import as_datetime, new_id, now
from events.store.driver import Prepared
from events.store.schema import metadata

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
    Column("kind", String, nullable=False, server_default="api"),
    # Whose it is. Revoking that one revokes this one.
    Column("parent_id", String),
    Column("expires", BigInteger),
)

table_links = Table(
    "table_links",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("token_id", ForeignKey("tokens.id"), primary_key=True),
)


class TokenKind(StrEnum):
    API = "api"
    INVITATION = "invitation"
    """Works once, to become a BROWSER."""
    FIRST_INVITATION = "first invitation"
    """The one that a start prints while no organiser is signed in. The next start replaces it."""
    BROWSER = "member"
    """Belongs to one browser that is signed in."""
    TABLE = "table"
    """Scores one match and its rematches."""
    RECOVERY = "recovery"
    """A code on paper, with which an organiser signs in again."""
    SEAT = "seat"
    """Plays or watches at one dealt table and its next rounds, and reads their matches."""
    REQUEST = "request"
    """Someone's "this is me". It opens nothing until an organiser approves it."""


INVITATIONS = (TokenKind.INVITATION, TokenKind.FIRST_INVITATION)
_PLAIN_TO_READ = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_DAY = 24 * 60 * 60 * 1000
_LIFE = {
    **dict.fromkeys((*INVITATIONS, TokenKind.REQUEST), 7 * _DAY),
    **dict.fromkeys((TokenKind.TABLE, TokenKind.SEAT), 2 * _DAY),
}

_LIVE = select(
    tokens.c.id, tokens.c.club_id, tokens.c.role, tokens.c.name, tokens.c.kind, tokens.c.parent_id
).where(
    tokens.c.revoked.is_(None), or_(tokens.c.expires.is_(None), tokens.c.expires > bindparam("now"))
)
_BY_HASH = Prepared(_LIVE.where(tokens.c.hash == bindparam("hash")))


@dataclass(frozen=True, slots=True)
class Holder:
    """Whoever holds one token."""

    id: str
    club_id: str
    role: Role
    name: str
    kind: TokenKind = TokenKind.API
    parent_id: str | None = None

    @property
    def is_tied_to_a_table(self) -> bool:
        return self.kind in (TokenKind.TABLE, TokenKind.SEAT)

    @property
    def recorder(self) -> Recorder:
        return Recorder(self.id, self.club_id, self.role)


def issue(
    connection: Connection,
    club_id: str,
    role: Role,
    name: str = "",
    kind: TokenKind = TokenKind.API,
    parent_id: str | None = None,
) -> str:
    token = _code() if kind is TokenKind.RECOVERY else _secret()
    row = {"id": new_id(), "club_id": club_id, "role": str(role), "name": name, "created": now()}
    more = {"kind": str(kind), "parent_id": parent_id, "expires": _expiry(kind)}
    connection.execute(insert(tokens), row | more | {"hash": _hash(token)})
    return token


def _expiry(kind: TokenKind) -> int | None:
    return now() + _LIFE[kind] if kind in _LIFE else None


def end_with(connection: Connection, token_id: str, source_id: str) -> None:
    # A link that another link made must not outlive it, or a seat would last for good.
    ends = connection.scalar(select(tokens.c.expires).filter_by(id=source_id))
    connection.execute(update(tokens).filter_by(id=token_id).values(expires=ends))


def holder_of(connection: Connection, token: str) -> Holder | None:
    return next(map(_holder, _BY_HASH.rows(connection, hash=_hash(token), now=now())), None)


def accept_invitation(connection: Connection, invitation: str, name: str) -> str | None:
    # The member's own secret takes the invitation's place, so the link works once.
    invited = holder_of(connection, invitation)
    if not invited or invited.kind not in INVITATIONS:
        return None
    token = _secret()
    member = {"hash": _hash(token), "kind": str(TokenKind.BROWSER), "name": name, "expires": None}
    unused = tokens.c.hash == _hash(invitation)
    return (
        token if connection.execute(update(tokens).where(unused).values(member)).rowcount else None
    )


def first_invitation(connection: Connection, club_id: str) -> str | None:
    """Replaces the founder's invitation, or gives None once an organiser has signed in."""
    organisers = [one for one in in_use(connection, club_id) if one.role is Role.ORGANISER]
    if any(one.kind is TokenKind.BROWSER for one in organisers):
        return None
    for one in organisers:
        if one.kind is TokenKind.FIRST_INVITATION:
            revoke(connection, club_id, one.id)
    return issue(connection, club_id, Role.ORGANISER, kind=TokenKind.FIRST_INVITATION)


def link_table(connection: Connection, maker: Holder, match_id: str, name: str) -> str:
    token = issue(connection, maker.club_id, Role.SCORER, name, TokenKind.TABLE, maker.id)
    own = select(literal(match_id), tokens.c.id).where(tokens.c.hash == _hash(token))
    connection.execute(insert(table_links).from_select(["match_id", "token_id"], own))
    return token


def matches_linked(connection: Connection, token_id: str) -> set[str]:
    return set(connection.scalars(select(table_links.c.match_id).filter_by(token_id=token_id)))


def with_a_link(connection: Connection, match_ids: Collection[str]) -> set[str]:
    """Picks those of the matches that a table's link still opens."""
    linked = select(table_links).where(table_links.c.match_id.in_(match_ids))
    links = connection.execute(linked).all()
    live = live_among(connection, {link.token_id for link in links})
    return {link.match_id for link in links if link.token_id in live}


def carry_links(connection: Connection, match_id: str, rematch_id: str) -> None:
    has_one = select(table_links.c.token_id).filter_by(match_id=rematch_id)
    links = select(literal(rematch_id), table_links.c.token_id).where(
        table_links.c.match_id == match_id, table_links.c.token_id.not_in(has_one)
    )
    connection.execute(insert(table_links).from_select(["match_id", "token_id"], links))


def live_among(connection: Connection, ids: Collection[str]) -> set[str]:
    return set(connection.scalars(_LIVE.where(tokens.c.id.in_(ids)), {"now": now()}))


def names_of(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """Names tokens, revoked ones too, because the log names its recorders for good."""
    query = select(tokens.c.id, tokens.c.name).where(tokens.c.id.in_(ids))
    return dict(connection.execute(query).all())


def in_use(connection: Connection, club_id: str) -> list[Holder]:
    """Lists the club's live tokens, without requests and the many seats of dealt tables."""
    hidden = (str(TokenKind.SEAT), str(TokenKind.REQUEST))
    return _live(connection, club_id, tokens.c.kind.not_in(hidden))


def requests(connection: Connection, club_id: str) -> list[Holder]:
    return _live(connection, club_id, tokens.c.kind == str(TokenKind.REQUEST))


def _live(connection: Connection, club_id: str, which: ColumnElement[bool]) -> list[Holder]:
    query = _LIVE.where(tokens.c.club_id == club_id, which).order_by(tokens.c.created)
    return list(map(_holder, connection.execute(query, {"now": now()})))


def grant(connection: Connection, request_id: str, name: str) -> None:
    """Lets the secret with which a phone asked sign it in."""
    member = {"kind": str(TokenKind.BROWSER), "name": name, "expires": None}
    connection.execute(update(tokens).filter_by(id=request_id).values(member))


def when_made(connection: Connection, club_id: str) -> dict[str, datetime]:
    query = select(tokens.c.id, tokens.c.created).filter_by(club_id=club_id, revoked=None)
    return {id: as_datetime(created) for id, created in connection.execute(query)}


def revoke(connection: Connection, club_id: str, token_id: str, and_theirs: bool = True) -> bool:
    """Revokes a token, and with `and_theirs` the tokens, devices and links that its holder made."""
    live = (tokens.c.club_id == club_id, tokens.c.revoked.is_(None))
    revoked = connection.execute(
        update(tokens).where(*live, tokens.c.id == token_id).values(revoked=now())
    )
    if revoked.rowcount:
        own = update(tokens).where(tokens.c.parent_id == token_id)
        if and_theirs:
            for child in connection.scalars(
                select(tokens.c.id).filter_by(parent_id=token_id)
            ).all():
                revoke(connection, club_id, child)
        else:
            # They pass to its own owner, so that revoking that one still reaches them.
            above = connection.scalar(select(tokens.c.parent_id).filter_by(id=token_id))
            connection.execute(own.values(parent_id=above))
    return bool(revoked.rowcount)


def _holder(row: Any) -> Holder:
    id, club_id, role, name, kind, parent_id = row
    return Holder(id, club_id, Role(role), name, TokenKind(kind), parent_id)


def _secret() -> str:
    return f"tl_{secrets.token_urlsafe(32)}"


def _code() -> str:
    return as_a_code("".join(secrets.choice(_PLAIN_TO_READ) for _ in range(20)))


def as_a_code(typed: str) -> str:
    """Tidies a typed code into groups of four, with no letter that looks like a digit."""
    letters = "".join(filter(str.isalnum, typed.upper())).translate(str.maketrans("OIL", "011"))
    return "-".join(letters[at : at + 4] for at in range(0, len(letters), 4))


def _hash(token: str) -> str:
    # A token is 256 random bits and a code 100, so they need no salt and no slow hash.
    return sha256(token.encode(errors="replace")).hexdigest()
