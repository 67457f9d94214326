"""A club's API tokens."""

from typing import Any

from marshmallow import Schema, fields

from events.club.roles import Role
from service.api.blueprint import Blueprint
from service.application import admission
from service.application.fields import one_of
from service.auth.visitors import caller

routes = Blueprint("tokens", "A club's API tokens")


class TokenSchema(Schema):
    id = fields.String(required=True)
    kind = fields.String(required=True)
    role = one_of(Role, required=True)
    name = fields.String(required=True)
    token = fields.String(metadata={"description": "Shown once, when it is made"})


class TokensSchema(Schema):
    tokens = fields.List(fields.Nested(TokenSchema), required=True)


@routes.route("/tokens")
@routes.offers(admission.in_use)
@routes.response(200, TokensSchema)
def list_tokens() -> dict[str, Any]:
    """List the tokens in use"""
    return {"tokens": admission.in_use(caller())}


@routes.route("/tokens", methods=["POST"])
@routes.offers(admission.issue_token)
@routes.response(201, TokenSchema)
def issue_token(role: str, name: str = "") -> dict[str, Any]:
    """Make a token"""
    return admission.issue_token(caller(), role, name)


@routes.route("/tokens/<token_id>", methods=["DELETE"])
@routes.offers(admission.revoke)
@routes.response(204)
def revoke_token(token_id: str) -> None:
    """Revoke a token, and those that were made with it"""
    admission.revoke(caller(), token_id)
