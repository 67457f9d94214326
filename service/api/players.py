"""A club's players."""

from typing import Any

from marshmallow import Schema, fields

from events.store import players
from events.store.players import ClubPlayer
from service import access
from service.api.blueprint import Blueprint, next_page
from service.api.schemas import NameField, whole
from service.context import tablelog
from service.tokens import Role

routes = Blueprint("players", "A club's players")


class PlayerSchema(Schema):
    id = fields.String(dump_only=True)
    name = NameField(required=True)
    guest = fields.Boolean(
        dump_only=True, metadata={"description": "A match brought the name in. Renaming ends this"}
    )


class PlayerPageSchema(Schema):
    players = fields.List(fields.Nested(PlayerSchema), required=True)
    next = fields.String(allow_none=True, metadata={"description": "The next page's address"})


class PlayerQuery(Schema):
    name = NameField(metadata={"description": "Any part of the name"})
    offset = whole(load_default=0)
    limit = whole(1, 1000, load_default=200)


@routes.route("/players")
@routes.needs(Role.VIEWER)
@routes.query(PlayerQuery)
@routes.response(200, PlayerPageSchema)
def list_players(offset: int, limit: int, name: str = "") -> dict[str, Any]:
    """List players by name"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        found = players.page(connection, club_id, name, offset, limit + 1)
    more = len(found) > limit
    return {"players": found[:limit], "next": next_page(offset=offset + limit) if more else None}


@routes.route("/players/<player_id>")
@routes.needs(Role.VIEWER)
@routes.response(200, PlayerSchema)
def get_player(player_id: str) -> ClubPlayer:
    """Read a player"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        return players.get(connection, club_id, player_id)


@routes.route("/players/<player_id>", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PlayerSchema, as_kwargs=True)
@routes.response(200, PlayerSchema)
def rename_player(player_id: str, name: str) -> ClubPlayer:
    """Rename a player. Their matches keep the labels that they began with"""
    club_id = access.holder().club_id
    with tablelog().database.writing() as connection:
        return players.rename(connection, club_id, player_id, name)
