"""Editing a match's result, and removing a match."""

from typing import Any

from marshmallow import fields

from events.messages import Json
from service.api.blueprint import Blueprint
from service.api.report_schemas import PreviewSchema
from service.application import editing
from service.auth.visitors import caller

routes = Blueprint("editing", "Editing a match's result, and removing a match")


class MendedSchema(PreviewSchema):
    id = fields.String(
        allow_none=True, metadata={"description": "The match that now stands. null in a dry run"}
    )
    supersedes = fields.Boolean(metadata={"description": "Whether that is a new match"})
    days = fields.List(fields.Date(), metadata={"description": "Its day before, and after"})


@routes.route("/matches/<match_id>/edit", methods=["POST"])
@routes.offers(editing.edit)
@routes.response(200, MendedSchema)
def edit_match(match_id: str, **wanted: Any) -> Json:
    """Mend the places, scores, day, game or players

    With another game or other players, a new match takes this one's place.
    """
    return editing.edit(caller(), match_id, **wanted)


@routes.route("/matches/<match_id>/removal", methods=["POST"])
@routes.offers(editing.remove)
@routes.response(200, MendedSchema)
def remove_match(match_id: str, **given: Any) -> Json:
    """Remove a match. It stays in the log, and counts nowhere"""
    return editing.remove(caller(), match_id, **given)


@routes.route("/matches/<match_id>/reinstatement", methods=["POST"])
@routes.offers(editing.bring_back)
@routes.response(200, MendedSchema)
def bring_back_match(match_id: str, **given: Any) -> Json:
    """Bring back a match that was removed"""
    return editing.bring_back(caller(), match_id, **given)
