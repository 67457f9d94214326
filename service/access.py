"""Who is asking, and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from flask import g, request
from sqlalchemy import Connection

from events.messages import say
from events.store import books, clubs, leagues, matches
from events.store.errors import Declined, NotAllowed, NotFound
from events.store.leagues import LeagueRecord
from events.store.matches import MatchRecord
from events.store.roles import Role
from projections.standings import is_in_a_published_league
from service import tokens
from service.context import tablelog
from service.tokens import Holder, Kind

COOKIE = "tablelog"

View = TypeVar("View", bound=Callable[..., Any])


class NeedsToken(Declined):
    def __init__(self) -> None:
        super().__init__(
            say(
                "This needs a valid token, sent as Authorization: Bearer TOKEN. "
                "`tablelog token --role ROLE` makes one."
            )
        )


def visitor() -> Holder | None:
    """None for a stranger. A bad token is refused even where none is needed; a stale cookie not."""
    if "visitor" not in g:
        g.visitor = _bearer() if request.headers.get("Authorization") else _signed_in()
    found: Holder | None = g.visitor
    return found


def treat_as_a_stranger() -> None:
    g.visitor = None


def holder_of(token: str) -> Holder | None:
    with tablelog().database.reading() as connection:
        found = tokens.holder_of(connection, token.strip())
    return None if found is None or found.kind is Kind.INVITATION else found


def _bearer() -> Holder:
    scheme, _, token = request.headers["Authorization"].partition(" ")
    if scheme.lower() != "bearer" or not (found := holder_of(token)):
        raise NeedsToken
    return found


def _signed_in() -> Holder | None:
    return holder_of(request.cookies[COOKIE]) if COOKIE in request.cookies else None


def holder() -> Holder:
    if (found := visitor()) is None:
        raise NeedsToken
    return found


def may(role: Role, match_id: str | None = None) -> bool:
    """In the visitor's own club. A table's link may score its matches, and nothing else."""
    found = visitor()
    if found is None or not found.role.includes(role):
        return False
    if found.kind is not Kind.TABLE:
        return True
    with tablelog().database.reading() as connection:
        return match_id in tokens.matches_linked(connection, found.id)


def require(role: Role, match_id: str | None = None) -> None:
    own = holder()
    if may(role, match_id):
        return
    if own.kind is Kind.TABLE:
        raise NotAllowed(say("A table's link scores only that table. Ask the organiser for more."))
    raise NotAllowed(
        say("This needs the role {needed}, and yours is {role}.", needed=role, role=own.role)
    )


def after(check: Callable[..., object]) -> Callable[[View], View]:
    """Runs a view only once `check`, given the route's variables, has not raised."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(**variables: Any) -> Any:
            check(**variables)
            return view(**variables)

        return cast(View, guarded)

    return guard


def needs(role: Role) -> Callable[[View], View]:
    return after(lambda match_id=None, **_: require(role, match_id))


def is_member(club_id: str, role: Role = Role.VIEWER, match_id: str | None = None) -> bool:
    found = visitor()
    return found is not None and found.club_id == club_id and may(role, match_id)


def readable_match(match_id: str) -> MatchRecord:
    who = visitor()
    with tablelog().database.reading() as connection:
        if (match := matches.find(connection, match_id)) and may_read(connection, who, match):
            return match
    raise _refusal(matches.no_such_match())


def may_read(connection: Connection, who: Holder | None, match: MatchRecord) -> bool:
    if match.published or (who and _is_theirs(connection, who, match)):
        return True
    tournament = books.read(connection, match.club_id).tournament_of.get(match.id)
    if tournament and tournament.id in leagues.published_by(connection, match.club_id):
        return True
    return is_in_a_published_league(connection, match.id)


def _is_theirs(connection: Connection, who: Holder, match: MatchRecord) -> bool:
    if who.kind is Kind.TABLE:
        return match.id in tokens.matches_linked(connection, who.id)
    return who.club_id == match.club_id


def own_match(match_id: str) -> MatchRecord:
    club_id = holder().club_id
    with tablelog().database.reading() as connection:
        return matches.require(connection, club_id, match_id)


def readable_league(league_id: str) -> LeagueRecord:
    visitor()
    with tablelog().database.reading() as connection:
        league = leagues.find(connection, league_id)
    if league and (league.published or is_member(league.club_id)):
        return league
    raise _refusal(leagues.no_such_league())


def readable_club(club_id: str) -> None:
    """A club's key and proofs hold only hashes, and are open once it has published anything."""
    found = visitor()
    with tablelog().database.reading() as connection:
        if not ((found and found.club_id == club_id) or clubs.has_published(connection, club_id)):
            raise _refusal(
                NotFound(say("There is no such club. Look its id up in one of its matches."))
            )


def _refusal(missing: NotFound) -> Declined:
    """What is private and what is missing get the same answer, so that ids cannot be probed."""
    return missing if visitor() else NeedsToken()
