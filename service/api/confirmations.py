"""Players' confirmations of a result."""

from typing import Any

from marshmallow import Schema, fields
from sqlalchemy import Connection

from events.store import confirmations, matches
from events.store.roles import Role
from service import access
from service.api.blueprint import Blueprint
from service.api.schemas import NameField, whole
from service.context import tablelog

routes = Blueprint("confirmations", "Players' confirmations of a result")


class ConfirmationSchema(Schema):
    player = NameField(required=True)
    events = whole(1, about="How many events the player saw", required=True)


class ConfirmationsSchema(Schema):
    players = fields.List(fields.String(), required=True)
    confirmed = fields.Boolean(required=True, metadata={"description": "Whether everyone has"})


@routes.route("/matches/<match_id>/confirmations")
@routes.open_if_published(access.readable_match)
@routes.response(200, ConfirmationsSchema)
def list_confirmations(match_id: str) -> dict[str, Any]:
    """See who has confirmed the result as it stands"""
    with tablelog().database.reading() as connection:
        return _standing(connection, match_id)


@routes.route("/matches/<match_id>/confirmations", methods=["POST"])
@routes.needs(Role.SCORER)
@routes.arguments(ConfirmationSchema, as_kwargs=True)
@routes.response(200, ConfirmationsSchema)
def confirm(match_id: str, player: str, events: int) -> dict[str, Any]:
    """Confirm the result for one player. A later change voids it"""
    recorder = access.holder().recorder
    with tablelog().database.writing(recorder.club_id) as connection:
        confirmations.confirm(connection, recorder, match_id, player, events)
        return _standing(connection, match_id)


def _standing(connection: Connection, match_id: str) -> dict[str, Any]:
    match = matches.load(connection, match_id)
    players = confirmations.standing(connection, match_id, match)
    return {"players": players, "confirmed": confirmations.is_confirmed(match, players)}
