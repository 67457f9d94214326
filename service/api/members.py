"""Members' phones, and the requests to link one."""

from typing import Any

from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.schemas import list_of
from service.application import members
from service.auth.visitors import caller

routes = Blueprint("members", "Members' phones, and the requests to link one")


class PhoneRequestSchema(Schema):
    id = fields.String(required=True, metadata={"description": "Revoke it as a token to decline"})
    name = fields.String(required=True)
    number = fields.Integer(required=True, metadata={"description": "The phone shows it too"})
    player = fields.String(allow_none=True, metadata={"description": "The player of that name"})


class PhoneSchema(Schema):
    id = fields.String(required=True, metadata={"description": "As in `recorded_by`"})
    role = fields.String(required=True)
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    number = fields.Integer(required=True, metadata={"description": "Its Club page shows it too"})
    since = fields.AwareDateTime(required=True)


class PhonesSchema(Schema):
    phones = list_of(PhoneSchema)
    requests = list_of(PhoneRequestSchema)


@routes.route("/phones")
@routes.offers(members.phones)
@routes.response(200, PhonesSchema)
def list_phones() -> dict[str, Any]:
    """List the phones that are linked to players, and those that ask to be"""
    return {"phones": members.phones(caller()), "requests": members.requests(caller())}


@routes.route("/phones/<phone_id>", methods=["PUT"])
@routes.offers(members.approve)
@routes.response(204)
def approve_phone(phone_id: str, player: str | None = None) -> None:
    """Approve a request, and so link its phone to a player"""
    members.approve(caller(), phone_id, player)


@routes.route("/phones/<phone_id>", methods=["DELETE"])
@routes.offers(members.unlink)
@routes.response(204)
def unlink_phone(phone_id: str) -> None:
    """Unlink a phone. One that is only a member's is signed out"""
    members.unlink(caller(), phone_id)
