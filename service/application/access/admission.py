"""Letting people in and out: tokens, invitations, signing in, and a table's link."""

from datetime import datetime
from typing import Annotated, NotRequired, TypedDict

from marshmallow import Schema

from events.club.events import PhoneLinked
from events.club.roles import Role
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.messages import about, say
from events.refusals import NotAllowed, NotFound
from events.store import matches
from service.application.club.club import describe
from service.application.fields import NameField, one_of
from service.application.use_case import ANYONE, use_case
from service.auth import tokens
from service.auth.access import SLIP_TAKEN_BACK, Caller
from service.auth.tokens import Holder, TokenKind


class NewTokenSchema(Schema):
    role = one_of(Role, required=True)
    name = NameField("Shown beside the events that it records")


class JoiningSchema(Schema):
    name = NameField(required=True)
    club = NameField()
    time_zone = NameField()


class TokenJson(TypedDict):
    id: str
    kind: str
    role: Role
    name: str
    token: NotRequired[Annotated[str, about("Shown once, when it is made")]]


@use_case(Role.ORGANISER)
def in_use(caller: Caller) -> list[Holder]:
    with caller.reading() as repo:
        return tokens.in_use(repo.connection, caller.club_id)


@use_case(Role.ORGANISER)
def listing(caller: Caller) -> list[TokenJson]:
    """Lists the tokens in use."""
    return list(map(_token, in_use(caller)))


def _token(holder: Holder) -> TokenJson:
    return TokenJson(id=holder.id, kind=holder.kind, role=holder.role, name=holder.name)


@use_case(Role.ORGANISER)
def when_made(caller: Caller) -> dict[str, datetime]:
    """Dates each token by its id, which tells one person's sign-ins apart."""
    with caller.reading() as repo:
        return tokens.when_made(repo.connection, caller.club_id)


@use_case(Role.ORGANISER, NewTokenSchema)
def issue_token(caller: Caller, role: str, name: str = "") -> TokenJson:
    """Makes a token."""
    with caller.writing() as connection:
        token = tokens.issue(
            connection, caller.club_id, Role(role), name, parent_id=caller.token_id
        )
        holder = tokens.holder_of(connection, token)
    assert holder
    return {**_token(holder), "token": token}


@use_case(Role.ORGANISER, NewTokenSchema)
def invite(caller: Caller, role: str, name: str = "") -> str:
    """Makes an invitation. Whoever accepts it stays, even if the inviter is revoked."""
    with caller.writing() as connection:
        return tokens.issue(connection, caller.club_id, Role(role), name, TokenKind.INVITATION)


@use_case(Role.ORGANISER)
def invite_the_first_organiser(caller: Caller) -> str | None:
    with caller.writing() as connection:
        return tokens.first_invitation(connection, caller.club_id)


@use_case(Role.ORGANISER)
def invite_the_laptops_owner(caller: Caller) -> str:
    """Invites whoever starts Tablelog, under the first organiser's name."""
    with caller.writing() as connection:
        if first := tokens.first_invitation(connection, caller.club_id):
            return first
        members = (one for one in tokens.in_use(connection, caller.club_id) if _organises(one))
        name = next(members).name or "Organiser"
        return tokens.issue(connection, caller.club_id, Role.ORGANISER, name, TokenKind.INVITATION)


@use_case(ANYONE)
def enter_as_the_owner(caller: Caller, token: str) -> tuple[bool, str | None]:
    """Signs the laptop's owner in, unless they have yet to found the club.

    It returns whether they are in, and a new secret if they need one.
    """
    invited = _holder_of(caller, token, *tokens.INVITATIONS)
    if not (caller.tablelog.settings.on_a_laptop and invited.role is Role.ORGANISER):
        return False, None
    with caller.tablelog.database.writing(invited.club_id) as connection:
        if caller.visitor and _organises(caller.visitor) and caller.club_id == invited.club_id:
            return tokens.revoke(connection, invited.club_id, invited.id), None
        own = tokens.accept_invitation(connection, token, invited.name) if invited.name else None
    return bool(own), own


def _organises(holder: Holder) -> bool:
    return holder.role is Role.ORGANISER and holder.kind is TokenKind.BROWSER


@use_case(Role.ORGANISER)
def make_a_recovery_code(caller: Caller) -> str:
    """Makes a code that takes the place of the caller's earlier one."""
    own = caller.holder
    with caller.writing() as connection:
        for one in tokens.in_use(connection, own.club_id):
            if one.kind is TokenKind.RECOVERY and (
                one.parent_id == own.id or one.id == own.parent_id
            ):
                tokens.revoke(connection, own.club_id, one.id, and_theirs=False)
        return tokens.issue(connection, own.club_id, own.role, own.name, TokenKind.RECOVERY, own.id)


@use_case(Role.VIEWER)
def invite_own_device(caller: Caller) -> str:
    own = caller.holder
    with caller.writing() as connection:
        return tokens.issue(
            connection, own.club_id, own.role, own.name, TokenKind.INVITATION, own.id
        )


@use_case(Role.ORGANISER)
def revoke(caller: Caller, token_id: str) -> None:
    """Revokes a token, and those that were made with it."""
    with caller.writing() as connection:
        if not tokens.revoke(connection, caller.club_id, token_id):
            raise NotFound(
                "This club has no such token in use. Look it up in the list.",
                on_a_page=say("That was already revoked. Reload the page."),
            )


@use_case(ANYONE)
def may_replace_sign_in(caller: Caller) -> bool:
    """Says whether a link may replace this browser's sign-in. The only organiser's must stay."""
    own = caller.visitor
    if own is None or own.kind is not TokenKind.BROWSER or own.role is not Role.ORGANISER:
        return True
    with caller.reading() as repo:
        others = (one for one in tokens.in_use(repo.connection, own.club_id) if one.id != own.id)
        return any(map(_organises, others))


@use_case(ANYONE)
def invitation(caller: Caller, token: str) -> tuple[Holder, Club]:
    invited = _holder_of(caller, token, *tokens.INVITATIONS)
    with caller.reading() as repo:
        return invited, clubs.get(repo.connection, invited.club_id)


@use_case(ANYONE, JoiningSchema)
def join(
    caller: Caller, token: str, name: str, club: str | None = None, time_zone: str | None = None
) -> str:
    """Returns the member's own secret. An organiser may describe the club in the same step."""
    invited = _holder_of(caller, token, *tokens.INVITATIONS)
    name = invited.name if invited.parent_id else name  # A second device is the same person.
    with Caller(caller.tablelog, invited).deciding() as transaction:
        if not (own := tokens.accept_invitation(transaction.connection, token, name)):
            raise _spent()
        if player := transaction.club.player_of(invited.parent_id):  # It is their second device.
            transaction.record(PhoneLinked(recorder=invited.id, player=player))
        if invited.role is Role.ORGANISER:
            describe(transaction, club, time_zone)
    return own


@use_case(ANYONE)
def sign_in(caller: Caller, token: str) -> str:
    """Signs in with an API token or a recovery code. The browser gets a secret of its own."""
    with caller.reading() as repo:
        found = (
            tokens.holder_of(repo.connection, one)
            for one in (token.strip(), tokens.as_a_code(token))
        )
        holder = next(filter(None, found), None)
    if holder is None or holder.kind not in (TokenKind.API, TokenKind.RECOVERY):
        raise NotAllowed("That code or token is not valid. Check it, or ask for an invitation.")
    with caller.tablelog.database.writing() as connection:
        return tokens.issue(
            connection, holder.club_id, holder.role, holder.name, TokenKind.BROWSER, holder.id
        )


@use_case(ANYONE)
def sign_out(caller: Caller) -> None:
    # A table's link is shared by its phones, so one that leaves does not end it.
    if caller.visitor and caller.visitor.kind is TokenKind.BROWSER:
        with caller.writing() as connection:
            tokens.revoke(connection, caller.club_id, caller.visitor.id, and_theirs=False)


@use_case(Role.SCORER)
def link_table(caller: Caller, match_id: str) -> str:
    caller.require(Role.SCORER)  # A table's link could otherwise renew itself for good.
    caller.own_match(match_id)
    with caller.deciding() as transaction:
        name = ", ".join(player.label for player in transaction.match(match_id).roster.players)
        return tokens.link_table(transaction.connection, caller.holder, match_id, name[:100])


@use_case(ANYONE)
def at_table(caller: Caller, token: str) -> tuple[str, bool]:
    """Gives the match of a table's link, and whether the caller needs that link to score it."""
    table = Caller(caller.tablelog, _holder_of(caller, token, TokenKind.TABLE))
    if not (match_id := current_match(table)):
        raise NotFound(SLIP_TAKEN_BACK)
    has_its_own_way_in = caller.visitor and not caller.visitor.is_tied_to_a_table
    return match_id, not (
        has_its_own_way_in and caller.has_role_in(table.club_id, Role.SCORER, match_id)
    )


@use_case(ANYONE)
def current_match(caller: Caller) -> str | None:
    """Gives the latest match of a table's link, and None to everyone else."""
    if not (caller.linked_matches and caller.holder.kind is TokenKind.TABLE):
        return None
    with caller.reading() as repo:
        return matches.latest_of(repo.connection, caller.linked_matches)


def _holder_of(caller: Caller, token: str, *kinds: TokenKind) -> Holder:
    with caller.reading() as repo:
        holder = tokens.holder_of(repo.connection, token)
    if holder is None or holder.kind not in kinds:
        raise _spent()
    return holder


def _spent() -> NotFound:
    return NotFound("This link has been used, revoked or has expired. Ask for a new one.")
