"""Who is asking, and whether they may."""

from flask import g, request

from events.messages import say
from events.store import leagues, matches
from events.store.errors import Declined, NotAllowed, NotFound
from events.store.leagues import LeagueRecord
from events.store.matches import MatchRecord
from events.store.roles import Role
from projections.standings import is_in_a_published_league
from service import tokens
from service.context import tablelog
from service.tokens import Holder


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
    visitor()
    with tablelog().database.reading() as connection:
        match = matches.find(connection, match_id)
        if match and (
            match.published
            or is_member(match.club_id)
            or is_in_a_published_league(connection, match_id)
        ):
            return match
    raise _refusal(matches.no_such_match())


def own_match(match_id: str) -> MatchRecord:
    with tablelog().database.reading() as connection:
        return matches.require(connection, holder().club_id, match_id)


def readable_league(league_id: str) -> LeagueRecord:
    visitor()
    with tablelog().database.reading() as connection:
        league = leagues.find(connection, league_id)
    if league and (league.published or is_member(league.club_id)):
        return league
    raise _refusal(leagues.no_such_league())


def is_member(club_id: str) -> bool:
    found = visitor()
    return found is not None and found.club_id == club_id


def _refusal(missing: NotFound) -> Declined:
    """What is private and what is missing get the same answer, so that ids cannot be probed."""
    return missing if visitor() else NeedsToken()
