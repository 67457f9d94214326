"""A club's API tokens."""

from dataclasses import asdict
from typing import Any

from marshmallow import Schema, fields

from events.messages import say
from events.store.errors import NotFound
from events.store.roles import Role
from service import access, tokens
from service.api.blueprint import Blueprint
from service.api.schemas import NameField, one_of
from service.context import tablelog

routes = Blueprint("tokens", "A club's API tokens")


class NewTokenSchema(Schema):
    role = one_of(Role, required=True)
    name = NameField(metadata={"description": "Shown beside the events that it records"})


class TokenSchema(Schema):
    id = fields.String(required=True)
    kind = fields.String(required=True)
    role = one_of(Role, required=True)
    name = fields.String(required=True)
    token = fields.String(metadata={"description": "Shown once, when it is made"})


class TokensSchema(Schema):
    tokens = fields.List(fields.Nested(TokenSchema), required=True)


@routes.route("/tokens")
@routes.needs(Role.ORGANISER)
@routes.response(200, TokensSchema)
def list_tokens() -> dict[str, Any]:
    """List the tokens in use"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        return {"tokens": tokens.in_use(connection, club_id)}


@routes.route("/tokens", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.arguments(NewTokenSchema, as_kwargs=True)
@routes.response(201, TokenSchema)
def issue_token(role: str, name: str = "") -> dict[str, Any]:
    """Make a token"""
    club_id = access.holder().club_id
    with tablelog().database.writing() as connection:
        token = tokens.issue(connection, club_id, Role(role), name, parent_id=access.holder().id)
        holder = tokens.holder_of(connection, token)
    assert holder
    return asdict(holder) | {"token": token}


@routes.route("/tokens/<token_id>", methods=["DELETE"])
@routes.needs(Role.ORGANISER)
@routes.response(204)
def revoke_token(token_id: str) -> None:
    """Revoke a token, and those that were made with it"""
    club_id = access.holder().club_id
    with tablelog().database.writing() as connection:
        if not tokens.revoke(connection, club_id, token_id):
            raise NotFound(say("This club has no such token in use. Look it up in the list."))
