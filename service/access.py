"""Who is asking, and whether they may."""

from flask import g, request

from events.messages import say
from events.store import matches
from events.store.errors import Declined, NotAllowed
from events.store.matches import MatchRecord
from service import tokens
from service.context import tablelog
from service.tokens import Holder, Role


class NeedsToken(Declined):
    def __init__(self) -> None:
        super().__init__(
            say(
                "This needs a valid token, sent as Authorization: Bearer TOKEN. "
                "`tablelog token --role ROLE` makes one."
            )
        )


def visitor() -> Holder | None:
    """None without a token. A bad token is refused, even where none is needed."""
    if "visitor" not in g:
        g.visitor = _token_holder()
    found: Holder | None = g.visitor
    return found


def forget_visitor() -> None:
    """A long request calls this, to notice that its token was revoked."""
    g.pop("visitor", None)


def _token_holder() -> Holder | None:
    if not (header := request.headers.get("Authorization")):
        return None
    scheme, _, token = header.partition(" ")
    with tablelog().database.reading() as connection:
        found = tokens.holder_of(connection, token.strip())
    if found is None or scheme.lower() != "bearer":
        raise NeedsToken
    return found


def holder() -> Holder:
    if (found := visitor()) is None:
        raise NeedsToken
    return found


def require(role: Role) -> None:
    if not (own := holder().role).includes(role):
        raise NotAllowed(
            say("This needs the role {needed}, and yours is {role}.", needed=role, role=own)
        )


def readable_match(match_id: str) -> MatchRecord:
    """A private match and a missing one get the same answer, so that ids cannot be probed."""
    visitor()
    match = _find(match_id)
    return match if match and match.published else _own(match)


def own_match(match_id: str) -> MatchRecord:
    return _own(_find(match_id))


def _find(match_id: str) -> MatchRecord | None:
    with tablelog().database.reading() as connection:
        return matches.find(connection, match_id)


def _own(match: MatchRecord | None) -> MatchRecord:
    club_id = holder().club_id
    if match is None or match.club_id != club_id:
        raise matches.no_such_match()
    return match
