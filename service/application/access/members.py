"""Linking a phone to a player: someone says "this is me", and an organiser approves."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, TypedDict
from zlib import crc32

from marshmallow import Schema

from events.club.events import PhoneLinked
from events.club.roles import Role
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.players import identities, players
from events.match.values import fold
from events.messages import about, say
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
    player = NameField("An id or a name. Leave it out for a new player")


class PhoneRequestJson(TypedDict):
    id: Annotated[str, about("Revoke it as a token to decline")]
    name: str
    number: Annotated[int, about("The phone shows it too")]
    player: Annotated[str | None, about("The one player of that name")]


class PhoneJson(TypedDict):
    id: Annotated[str, about("As in `recorded_by`")]
    role: Role
    player: str
    player_id: str
    number: Annotated[int, about("Its Club page shows it too")]
    since: datetime


def check_number(request: Holder) -> int:
    """Gives a number that the phone and the organiser both see, so that nobody is mistaken."""
    return 1000 + crc32(request.id.encode()) % 9000


@use_case(ANYONE)
def club_to_join(caller: Caller, club_id: str) -> Club:
    with caller.reading() as repo:
        found = [
            club for club in clubs.every(repo.connection) if club.id == club_id and not club.demo
        ]
    if not found:
        raise NotFound("There is no such club. Scan its code again.")
    return found[0]


@use_case(ANYONE, ThisIsMeSchema)
def ask(caller: Caller, club_id: str, name: str) -> str:
    """Asks to link this phone to a player, and returns the request's secret.

    Someone who is signed in keeps their sign-in and their role.
    """
    club_to_join(caller, club_id)
    own = caller.visitor if caller.visitor and caller.visitor.kind is TokenKind.BROWSER else None
    if own and own.club_id != club_id:
        raise Conflict("This browser is signed in to another club. Sign out there first.")
    with caller.tablelog.database.writing(club_id) as connection:
        log.lock(connection, club_id)
        if len(tokens.requests(connection, club_id)) >= MOST_REQUESTS:
            raise Conflict("Too many are waiting. Ask the organiser to answer them first.")
        parent = own.id if own else None
        return tokens.issue(connection, club_id, Role.VIEWER, name, TokenKind.REQUEST, parent)


@use_case(ANYONE)
def asked(caller: Caller, secret: str) -> Holder | None:
    """Finds the request while it waits, and the sign-in that it became once it is approved."""
    with caller.reading() as repo:
        found = tokens.holder_of(repo.connection, secret)
    return found if found and found.kind in (TokenKind.REQUEST, TokenKind.BROWSER) else None


@use_case(ANYONE)
def take_back(caller: Caller, secret: str) -> None:
    if (request := asked(caller, secret)) and request.kind is TokenKind.REQUEST:
        with caller.tablelog.database.writing(request.club_id) as connection:
            tokens.revoke(connection, request.club_id, request.id)


@use_case(Role.ORGANISER)
def requests(caller: Caller) -> list[PhoneRequestJson]:
    def called(name: str) -> str | None:
        with suppress(Conflict):
            return repo.club.person(one.id) if (one := players.called(repo, name)) else None
        return None

    with caller.reading() as repo:
        return [
            PhoneRequestJson(id=r.id, name=r.name, number=check_number(r), player=called(r.name))
            for r in tokens.requests(repo.connection, caller.club_id)
        ]


@use_case(Role.ORGANISER, ApprovalSchema)
def approve(caller: Caller, phone_id: str, player: str | None = None) -> None:
    """Approves a request, and so links its phone to a player."""
    with caller.deciding() as transaction:
        waiting = {
            one.id: one for one in tokens.requests(transaction.connection, transaction.club_id)
        }
        if not (request := waiting.get(phone_id)):
            raise NotFound("That request was answered, or taken back. Look at the list again.")
        if player:
            person = players.meant(transaction, player)
        else:
            person = identities.add(transaction, request.name)
        players.require_not_erased(transaction.club, person.id)
        if request.parent_id:
            tokens.revoke(transaction.connection, transaction.club_id, request.id)
        else:
            tokens.grant(transaction.connection, request.id, person.name)
        transaction.record(PhoneLinked(recorder=request.parent_id or request.id, player=person.id))


@use_case(Role.ORGANISER)
def phones(caller: Caller) -> list[PhoneJson]:
    with caller.reading() as repo:
        names, made = players.told_apart(repo), tokens.when_made(repo.connection, repo.club_id)
        linked: list[PhoneJson] = [
            {
                "id": one.id,
                "role": one.role,
                "player": names[id],
                "player_id": id,
                "number": check_number(one),
                "since": made[one.id].astimezone(repo.club.zone),
            }
            for one in tokens.in_use(repo.connection, repo.club_id)
            if (id := repo.club.player_of(one.id))
        ]
    return sorted(linked, key=lambda phone: fold(phone["player"]))


@use_case(Role.ORGANISER)
def unlink(caller: Caller, phone_id: str) -> None:
    """Unlinks a phone. One that is only a member's is signed out."""
    if not (phone := next((one for one in phones(caller) if one["id"] == phone_id), None)):
        raise NotFound(
            "This club has no such token in use. Look it up in the list.",
            on_a_page=say("That was already revoked. Reload the page."),
        )
    with caller.deciding() as transaction:
        if phone["role"] == Role.VIEWER:
            tokens.revoke(transaction.connection, transaction.club_id, phone_id)
        else:
            transaction.record(PhoneLinked(recorder=phone_id))
