"""Leagues: their settings, their matches, and penalties and bonuses."""

from typing import Any

from flask import request
from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.schemas import list_of
from service.application import leagues
from service.application.fields import NameField
from service.application.league_inputs import AdjustmentSchema, LeagueSchema
from service.auth.visitors import caller

routes = Blueprint("leagues", "Leagues: settings, matches, penalties and bonuses")


class LeaguesSchema(Schema):
    leagues = list_of(LeagueSchema)


class LeaguesQuery(Schema):
    club = NameField(metadata={"description": "List this club's published leagues"})
    archived = fields.Boolean(metadata={"description": "List those that are archived instead"})


class AdjustmentsSchema(Schema):
    adjustments = list_of(AdjustmentSchema)


@routes.route("/leagues")
@routes.offers(leagues.listing)
@routes.query(LeaguesQuery)
@routes.response(200, LeaguesSchema)
def list_leagues(club: str | None = None, archived: bool = False) -> dict[str, Any]:
    """List leagues"""
    return {"leagues": leagues.listing(caller(), club, archived)}


@routes.route("/leagues", methods=["POST"])
@routes.offers(leagues.found)
@routes.response(201, LeagueSchema)
def found_league(published: bool = False, **settings: Any) -> dict[str, Any]:
    """Found a league"""
    return leagues.found(caller(), published, **settings)


@routes.route("/leagues/<league_id>")
@routes.offers(leagues.settings)
@routes.response(200, LeagueSchema)
def get_league(league_id: str) -> dict[str, Any]:
    """Read a league's settings"""
    return leagues.settings(caller(), league_id)


@routes.route("/leagues/<league_id>", methods=["PATCH"])
@routes.offers(leagues.change)
@routes.response(200, LeagueSchema)
def change_league(league_id: str, published: bool | None = None, **settings: Any) -> dict[str, Any]:
    """Change some of a league's settings, or publish it"""
    return leagues.change(caller(), league_id, published, **settings)


@routes.route("/leagues/<league_id>/archive", methods=["PUT", "DELETE"])
@routes.offers(leagues.archive)
@routes.response(204)
def archive_league(league_id: str) -> None:
    """Archive a league or a tournament (PUT), or bring it back (DELETE)"""
    leagues.archive(caller(), league_id, request.method == "PUT")


@routes.route("/leagues/<league_id>/matches/<match_id>", methods=["PUT", "DELETE"])
@routes.offers(leagues.count_match)
@routes.response(204)
def choose_match(league_id: str, match_id: str) -> None:
    """Add a match (PUT) or remove it (DELETE), whatever the league's dates and games"""
    leagues.count_match(caller(), league_id, match_id, request.method == "PUT")


@routes.route("/leagues/<league_id>/adjustments")
@routes.offers(leagues.adjustments)
@routes.response(200, AdjustmentsSchema)
def list_adjustments(league_id: str) -> dict[str, Any]:
    """List penalties and bonuses, revoked ones too"""
    return {"adjustments": leagues.adjustments(caller(), league_id)}


@routes.route("/leagues/<league_id>/adjustments", methods=["POST"])
@routes.offers(leagues.adjust)
@routes.response(201, AdjustmentSchema)
def adjust(league_id: str, **details: Any) -> dict[str, Any]:
    """Give a penalty or a bonus, with its reason"""
    return leagues.adjust(caller(), league_id, **details)


@routes.route("/leagues/<league_id>/adjustments/<path:adjustment_id>", methods=["DELETE"])
@routes.offers(leagues.revoke)
@routes.response(204)
def revoke_adjustment(league_id: str, adjustment_id: str) -> None:
    """Revoke a penalty or a bonus. It stays in the history"""
    leagues.revoke(caller(), league_id, adjustment_id)
