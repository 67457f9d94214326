"""Letting people in and out: tokens, invitations, signing in, and a table's link."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from marshmallow import Schema

from events.club.events import PhoneLinked
from events.club.roles import Role
from events.commands import clubs, matches
from events.commands.clubs import Club
from events.messages import Json, say
from events.refusals import NotAllowed, NotFound
from service.application.club import describe
from service.application.fields import NameField, one_of
from service.application.use_case import ANYONE, use_case
from service.auth import tokens
from service.auth.access import SLIP_TAKEN_BACK, Caller
from service.auth.tokens import Holder, TokenKind
from service.wiring import Tablelog


class NewTokenSchema(Schema):
    role = one_of(Role, required=True)
    name = NameField(metadata={"description": "Shown beside the events that it records"})


class JoiningSchema(Schema):
    name = NameField(required=True)
    club = NameField()
    time_zone = NameField()


@use_case(Role.ORGANISER)
def in_use(caller: Caller) -> list[Holder]:
    with caller.reading() as connection:
        return tokens.in_use(connection, caller.club_id)


@use_case(Role.ORGANISER)
def when_made(caller: Caller) -> dict[str, datetime]:
    """By a token's id. It tells one person's sign-ins apart."""
    with caller.reading() as connection:
        return tokens.when_made(connection, caller.club_id)


@use_case(Role.ORGANISER, NewTokenSchema)
def issue_token(caller: Caller, role: str, name: str = "") -> Json:
    with caller.writing() as connection:
        token = tokens.issue(
            connection, caller.club_id, Role(role), name, parent_id=caller.token_id
        )
        holder = tokens.holder_of(connection, token)
    assert holder
    return asdict(holder) | {"token": token}


@use_case(Role.ORGANISER, NewTokenSchema)
def invite(caller: Caller, role: str, name: str = "") -> str:
    """Whoever accepts it stays in the club, even if the one who invited them is revoked."""
    with caller.writing() as connection:
        return tokens.issue(connection, caller.club_id, Role(role), name, TokenKind.INVITATION)


@use_case(Role.ORGANISER)
def invite_the_first_organiser(caller: Caller) -> str | None:
    with caller.writing() as connection:
        return tokens.first_invitation(connection, caller.club_id)


@use_case(Role.ORGANISER)
def invite_the_laptops_owner(caller: Caller) -> str:
    """For whoever starts Tablelog. They come in under the first organiser's name."""
    with caller.writing() as connection:
        if first := tokens.first_invitation(connection, caller.club_id):
            return first
        members = (one for one in tokens.in_use(connection, caller.club_id) if _organises(one))
        name = next(members).name or "Organiser"
        return tokens.issue(connection, caller.club_id, Role.ORGANISER, name, TokenKind.INVITATION)


@use_case(ANYONE)
def enter_as_the_owner(caller: Caller, token: str) -> tuple[bool, str | None]:
    """Whether they are in, and their new secret if they need one. A founder must first join."""
    invited = _holder_of(caller, token, TokenKind.INVITATION)
    if not (caller.tablelog.settings.on_a_laptop and invited.role is Role.ORGANISER):
        return False, None
    with caller.tablelog.database.writing(invited.club_id) as connection:
        if caller.visitor and _organises(caller.visitor) and caller.club_id == invited.club_id:
            return tokens.revoke(connection, invited.club_id, invited.id), None
        own = tokens.accept_invitation(connection, token, invited.name) if invited.name else None
    return bool(own), own


def _organises(holder: Holder) -> bool:
    return holder.role is Role.ORGANISER and holder.kind is TokenKind.MEMBER


@use_case(Role.ORGANISER)
def make_a_recovery_code(caller: Caller) -> str:
    """It takes the place of the caller's earlier one."""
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
    with caller.writing() as connection:
        if not tokens.revoke(connection, caller.club_id, token_id):
            raise NotFound(say("This club has no such token in use. Look it up in the list."))


@use_case(ANYONE)
def may_give_way(caller: Caller) -> bool:
    """Whether a link may replace this browser's sign-in. The only organiser's must stay."""
    own = caller.visitor
    if own is None or own.kind is not TokenKind.MEMBER or own.role is not Role.ORGANISER:
        return True
    with caller.reading() as connection:
        others = (one for one in tokens.in_use(connection, own.club_id) if one.id != own.id)
        return any(map(_organises, others))


@use_case(ANYONE)
def invitation(caller: Caller, token: str) -> tuple[Holder, Club]:
    invited = _holder_of(caller, token, TokenKind.INVITATION)
    with caller.reading() as connection:
        return invited, clubs.get(connection, invited.club_id)


@use_case(ANYONE, JoiningSchema)
def join(
    caller: Caller, token: str, name: str, club: str | None = None, time_zone: str | None = None
) -> str:
    """Returns the member's own secret. An organiser may describe the club in the same step."""
    invited = _holder_of(caller, token, TokenKind.INVITATION)
    name = invited.name if invited.parent_id else name  # A second device is the same person.
    with Caller(caller.tablelog, invited).deciding() as desk:
        if not (own := tokens.accept_invitation(desk.connection, token, name)):
            raise _spent()
        if player := desk.book.player_of(invited.parent_id):  # It is their second device.
            desk.record(PhoneLinked(recorder=invited.id, player=player))
        if invited.role is Role.ORGANISER:
            describe(desk, club, time_zone)
    return own


@use_case(ANYONE)
def sign_in(caller: Caller, token: str) -> str:
    """With an API token or a recovery code. The browser gets a secret of its own."""
    with caller.reading() as connection:
        found = (
            tokens.holder_of(connection, one) for one in (token.strip(), tokens.as_a_code(token))
        )
        holder = next(filter(None, found), None)
    if holder is None or holder.kind not in (TokenKind.API, TokenKind.RECOVERY):
        raise NotAllowed(
            say("That code or token is not valid. Check it, or ask for an invitation.")
        )
    with caller.tablelog.database.writing() as connection:
        return tokens.issue(
            connection, holder.club_id, holder.role, holder.name, TokenKind.MEMBER, holder.id
        )


@use_case(ANYONE)
def sign_out(caller: Caller) -> None:
    """A table's link is shared by its phones, so one that leaves does not end it."""
    if caller.visitor and caller.visitor.kind is TokenKind.MEMBER:
        with caller.writing() as connection:
            tokens.revoke(connection, caller.club_id, caller.visitor.id, and_theirs=False)


@use_case(Role.SCORER)
def link_table(caller: Caller, match_id: str) -> str:
    caller.require(Role.SCORER)  # A table's link could otherwise renew itself for good.
    caller.own_match(match_id)
    with caller.writing() as connection:
        seated = matches.load(connection, match_id, 1).roster.players
        name = ", ".join(player.label for player in seated)
        return tokens.link_table(connection, caller.holder, match_id, name[:100])


@use_case(ANYONE)
def at_table(caller: Caller, token: str) -> tuple[str, bool]:
    """The match of a table's link, and whether the caller needs that link to score it."""
    table = Caller(caller.tablelog, _holder_of(caller, token, TokenKind.TABLE))
    if not (match_id := current_match(table)):
        raise NotFound(SLIP_TAKEN_BACK)
    has_its_own_way_in = caller.visitor and not caller.visitor.is_tied_to_a_table
    return match_id, not (
        has_its_own_way_in and caller.is_member(table.club_id, Role.SCORER, match_id)
    )


@use_case(ANYONE)
def current_match(caller: Caller) -> str | None:
    """The latest match of a table's link. None for everyone else."""
    if not (caller.linked_matches and caller.holder.kind is TokenKind.TABLE):
        return None
    with caller.reading() as connection:
        return matches.latest_of(connection, caller.linked_matches)


def _holder_of(caller: Caller, token: str, kind: TokenKind) -> Holder:
    with caller.reading() as connection:
        holder = tokens.holder_of(connection, token)
    if holder is None or holder.kind is not kind:
        raise _spent()
    return holder


def _spent() -> NotFound:
    return NotFound(say("This link has been used, revoked or has expired. Ask for a new one."))


def still_signed_in(tablelog: Tablelog, holders: Collection[Holder | None]) -> set[Holder | None]:
    """Those whose token has not been revoked since they came. A stranger has none to lose."""
    with tablelog.database.reading() as connection:
        ids = {holder.id for holder in holders if holder}
        live = tokens.live_among(connection, ids) if ids else ids
    return {holder for holder in holders if holder is None or holder.id in live}
