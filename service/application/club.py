"""The club itself, and the history of its decisions."""

from datetime import date, tzinfo

from marshmallow import Schema, fields

from events.club.roles import Role
from events.commands import club_states, clubs, leagues, seasons
from events.commands.club_writer import ClubTransaction
from events.commands.clubs import Club
from events.messages import Json
from service.application.fields import NameField
from service.application.recorded import as_recorded
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller


class ClubSchema(Schema):
    id = fields.String(dump_only=True)
    name = NameField()
    time_zone = NameField(metadata={"description": "It decides a match's day. Such as Asia/Seoul"})


@use_case(ANYONE)
def every(caller: Caller) -> list[Club]:
    with caller.reading() as connection:
        return clubs.every(connection)


@use_case(Role.VIEWER)
def own(caller: Caller) -> Json:
    with caller.reading() as connection:
        club = clubs.get(connection, caller.club_id)
        zone = club_states.read(connection, club.id).zone
    return {"id": club.id, "name": club.name, "time_zone": zone.key}


@use_case(Role.ORGANISER, ClubSchema)
def change(caller: Caller, name: str | None = None, time_zone: str | None = None) -> None:
    with caller.deciding() as desk:
        describe(desk, name, time_zone)


def describe(desk: ClubTransaction, name: str | None = None, time_zone: str | None = None) -> None:
    if name:
        clubs.rename(desk.connection, desk.club_id, name)
    if time_zone:
        seasons.set_time_zone(desk, time_zone)


@use_case(Role.VIEWER)
def events(caller: Caller) -> list[Json]:
    with caller.reading() as connection:
        leaves = club_states.recorded(connection, caller.club_id)
        return as_recorded(connection, leaves, caller.is_an_official(caller.club_id))


@use_case(Role.SCORER, or_a_player=True)
def today(caller: Caller) -> date:
    with caller.reading() as connection:
        return leagues.today(club_states.read(connection, caller.club_id))


@use_case(Role.VIEWER)
def zone(caller: Caller) -> tzinfo:
    with caller.reading() as connection:
        return club_states.read(connection, caller.club_id).zone
