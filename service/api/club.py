"""The club itself, and the history of its own decisions."""

from typing import Any

from marshmallow import Schema, fields

from events.store import books, clubs, leagues
from events.store.roles import Role
from service import access
from service.api.blueprint import Blueprint
from service.api.match_events import RecordedEventsSchema, as_recorded
from service.api.schemas import NameField
from service.context import tablelog

routes = Blueprint("club", "The club, and the history of its decisions")


class ClubSchema(Schema):
    id = fields.String(dump_only=True)
    name = NameField()
    time_zone = NameField(metadata={"description": "It decides a match's day. Such as Asia/Seoul"})


@routes.route("/club")
@routes.needs(Role.VIEWER)
@routes.response(200, ClubSchema)
def get_club() -> dict[str, Any]:
    """Read the token's club"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        zone = books.read(connection, club_id).zone.key
        return {"id": club_id, "name": clubs.get(connection, club_id).name, "time_zone": zone}


@routes.route("/club", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(ClubSchema, as_kwargs=True)
@routes.response(200, ClubSchema)
def change_club(name: str | None = None, time_zone: str | None = None) -> dict[str, Any]:
    """Set the club's name or time zone"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        if time_zone:
            leagues.set_time_zone(desk, time_zone)
        name = name or clubs.get(desk.connection, desk.club_id).name
        clubs.rename(desk.connection, desk.club_id, name)
    return {"id": desk.club_id, "name": name, "time_zone": desk.book.zone.key}


@routes.route("/club/events")
@routes.needs(Role.VIEWER)
@routes.response(200, RecordedEventsSchema)
def list_club_events() -> dict[str, Any]:
    """Read every change to a league, penalty, merge and import, with who made it and when"""
    with tablelog().database.reading() as connection:
        leaves = books.recorded(connection, access.holder().club_id)
        return {"events": as_recorded(connection, leaves)}
