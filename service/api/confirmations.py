"""Players' confirmations of a result."""

from typing import Any

from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.application import match_queries, matches
from service.auth.visitors import caller

routes = Blueprint("confirmations", "Players' confirmations of a result")


class ConfirmationsSchema(Schema):
    players = fields.List(fields.String(), required=True)
    confirmed = fields.Boolean(required=True, metadata={"description": "Whether everyone has"})
    on_their_own_phones = fields.List(fields.String(), required=True)


@routes.route("/matches/<match_id>/confirmations")
@routes.offers(match_queries.confirmed)
@routes.response(200, ConfirmationsSchema)
def list_confirmations(match_id: str) -> dict[str, Any]:
    """See who has confirmed the result as it stands"""
    return match_queries.confirmed(caller(), match_id)


@routes.route("/matches/<match_id>/confirmations", methods=["POST"])
@routes.offers(matches.confirm)
@routes.response(200, ConfirmationsSchema)
def confirm(match_id: str, player: str, events: int) -> dict[str, Any]:
    """Confirm the result for one player. A later change voids it"""
    return matches.confirm(caller(), match_id, player, events)
