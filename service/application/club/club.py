"""The club itself, and the history of its decisions."""

from datetime import date, tzinfo
from typing import TypedDict

from marshmallow import Schema

from events.club.roles import Role
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.leagues import leagues, seasons
from events.store.transaction import ClubTransaction
from service.application.fields import NameField
from service.application.matches.recorded import RecordedEventJson, as_recorded
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller


class ClubSchema(Schema):
    name = NameField()
    time_zone = NameField("It decides a match's day. Such as Asia/Seoul")


class ClubJson(TypedDict):
    id: str
    name: str
    time_zone: str


@use_case(ANYONE)
def every(caller: Caller) -> list[Club]:
    with caller.reading() as repo:
        return clubs.every(repo.connection)


@use_case(Role.VIEWER)
def own(caller: Caller) -> ClubJson:
    """Reads the caller's club."""
    with caller.reading() as repo:
        name = clubs.get(repo.connection, repo.club_id).name
        return ClubJson(id=repo.club_id, name=name, time_zone=repo.club.zone.key)


@use_case(Role.ORGANISER, ClubSchema)
def change(caller: Caller, name: str | None = None, time_zone: str | None = None) -> None:
    """Sets the club's name or time zone."""
    with caller.deciding() as transaction:
        describe(transaction, name, time_zone)


def describe(
    transaction: ClubTransaction, name: str | None = None, time_zone: str | None = None
) -> None:
    if name:
        clubs.rename(transaction.connection, transaction.club_id, name)
    if time_zone:
        seasons.set_time_zone(transaction, time_zone)


@use_case(Role.VIEWER)
def events(caller: Caller) -> list[RecordedEventJson]:
    """Reads every change to a league, penalty, merge and import, with who made it and when."""
    with caller.reading() as repo:
        return as_recorded(repo.connection, repo.club_events(), caller.is_an_official(repo.club_id))


@use_case(Role.SCORER, or_a_player=True)
def today(caller: Caller) -> date:
    return leagues.today(caller.club())


@use_case(Role.VIEWER)
def zone(caller: Caller) -> tzinfo:
    return caller.club().zone
