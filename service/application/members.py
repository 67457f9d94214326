"""Linking a phone to a player: someone says "this is me", and an organiser approves."""

from contextlib import suppress
from zlib import crc32

from marshmallow import Schema

from events.club.events import PhoneLinked
from events.club.roles import Role
from events.commands import club_states, clubs, identities, players
from events.commands.clubs import Club
from events.match.values import fold
from events.messages import Json, say
from events.refusals import Conflict, NotFound
from events.store import log
from service.application.fields import NameField
from service.application.use_case import ANYONE, use_case
from service.auth import tokens
from service.auth.access import Caller
from service.auth.tokens import Holder, TokenKind

MOST_REQUESTS = 300


class ThisIsMeSchema(Schema):
    name = NameField(required=True)


class ApprovalSchema(Schema):
    player = NameField(metadata={"description": "An id or a name. Leave it out for a new player"})


def check_number(request: Holder) -> int:
    """The phone and the organiser both see it, so that nobody is approved as someone else."""
    return 1000 + crc32(request.id.encode()) % 9000


@use_case(ANYONE)
def club_to_join(caller: Caller, club_id: str) -> Club:
    with caller.reading() as connection:
        found = [club for club in clubs.every(connection) if club.id == club_id and not club.demo]
    if not found:
        raise NotFound(say("There is no such club. Scan its code again."))
    return found[0]


@use_case(ANYONE, ThisIsMeSchema)
def ask(caller: Caller, club_id: str, name: str) -> str:
    """Returns the request's secret. Someone who is signed in keeps their sign-in and their role."""
    club_to_join(caller, club_id)
    own = caller.visitor if caller.visitor and caller.visitor.kind is TokenKind.MEMBER else None
    if own and own.club_id != club_id:
        raise Conflict(say("This browser is signed in to another club. Sign out there first."))
    with caller.tablelog.database.writing(club_id) as connection:
        log.lock(connection, club_id)
        if len(tokens.requests(connection, club_id)) >= MOST_REQUESTS:
            raise Conflict(say("Too many are waiting. Ask the organiser to answer them first."))
        parent = own.id if own else None
        return tokens.issue(connection, club_id, Role.VIEWER, name, TokenKind.REQUEST, parent)


@use_case(ANYONE)
def asked(caller: Caller, secret: str) -> Holder | None:
    """The request while it waits, and the sign-in that it became once it is approved."""
    with caller.reading() as connection:
        found = tokens.holder_of(connection, secret)
    return found if found and found.kind in (TokenKind.REQUEST, TokenKind.MEMBER) else None


@use_case(ANYONE)
def take_back(caller: Caller, secret: str) -> None:
    if (request := asked(caller, secret)) and request.kind is TokenKind.REQUEST:
        with caller.tablelog.database.writing(request.club_id) as connection:
            tokens.revoke(connection, request.club_id, request.id)


@use_case(Role.ORGANISER)
def requests(caller: Caller) -> list[Json]:
    """Each with the `player` of that name, where the club has exactly one."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        waiting = tokens.requests(connection, caller.club_id)

        def called(name: str) -> str | None:
            with suppress(Conflict):
                player = players.called(connection, book, caller.club_id, name)
                return book.person(player.id) if player else None
            return None

        return [
            {
                "id": one.id,
                "name": one.name,
                "number": check_number(one),
                "player": called(one.name),
            }
            for one in waiting
        ]


@use_case(Role.ORGANISER, ApprovalSchema)
def approve(caller: Caller, request_id: str, player: str | None = None) -> None:
    with caller.deciding() as desk:
        waiting = {one.id: one for one in tokens.requests(desk.connection, desk.club_id)}
        if not (request := waiting.get(request_id)):
            raise NotFound(say("That request was answered, or taken back. Look at the list again."))
        if player:
            person = players.meant(desk.connection, desk.book, desk.club_id, player)
        else:
            person = identities.add(desk, request.name)
        if desk.book.person(person.id) in desk.book.erased:
            raise Conflict(say("That player was erased. Add a new player instead."))
        if request.parent_id:
            tokens.revoke(desk.connection, desk.club_id, request.id)
        else:
            tokens.grant(desk.connection, request.id, person.name)
        desk.record(PhoneLinked(recorder=request.parent_id or request.id, player=person.id))


@use_case(Role.ORGANISER)
def phones(caller: Caller) -> list[Json]:
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        names = players.told_apart(connection, book, caller.club_id)
        made = tokens.when_made(connection, caller.club_id)
        linked = [
            {"id": one.id, "role": str(one.role), "player_id": id, "player": names[id]}
            | {"number": check_number(one), "since": made[one.id].astimezone(book.zone)}
            for one in tokens.in_use(connection, caller.club_id)
            if (id := book.player_of(one.id))
        ]
    return sorted(linked, key=lambda phone: fold(phone["player"]))


@use_case(Role.ORGANISER)
def unlink(caller: Caller, phone_id: str) -> None:
    """A member's phone is signed out. One with a role keeps that."""
    if not (phone := next((one for one in phones(caller) if one["id"] == phone_id), None)):
        raise NotFound(say("This club has no such token in use. Look it up in the list."))
    with caller.deciding() as desk:
        if phone["role"] == Role.VIEWER:
            tokens.revoke(desk.connection, desk.club_id, phone_id)
        else:
            desk.record(PhoneLinked(recorder=phone_id))
