"""The club itself, and the history of its own decisions."""

from typing import Any

from service.api.blueprint import Blueprint
from service.api.match_events import RecordedEventsSchema
from service.application import club
from service.application.club import ClubSchema
from service.auth.visitors import caller

routes = Blueprint("club", "The club, and the history of its decisions")


@routes.route("/club")
@routes.offers(club.own)
@routes.response(200, ClubSchema)
def get_club() -> dict[str, Any]:
    """Read the token's club"""
    return club.own(caller())


@routes.route("/club", methods=["PATCH"])
@routes.offers(club.change)
@routes.response(200, ClubSchema)
def change_club(name: str | None = None, time_zone: str | None = None) -> dict[str, Any]:
    """Set the club's name or time zone"""
    club.change(caller(), name, time_zone)
    return club.own(caller())


@routes.route("/club/events")
@routes.offers(club.events)
@routes.response(200, RecordedEventsSchema)
def list_club_events() -> dict[str, Any]:
    """Read every change to a league, penalty, merge and import, with who made it and when"""
    return {"events": club.events(caller())}
