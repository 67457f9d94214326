"""A club's players."""

from collections.abc import Sequence
from typing import Any

from marshmallow import Schema, fields

from service.api.blueprint import Blueprint, next_page
from service.api.schemas import OpenSchema, list_of
from service.application import players
from service.application.fields import NameField, whole
from service.application.players import PlayerSchema
from service.auth.visitors import caller

routes = Blueprint("players", "A club's players")


class PlayerPageSchema(Schema):
    players = list_of(PlayerSchema)
    next = fields.String(allow_none=True, metadata={"description": "The next page's address"})


class PlayerQuery(Schema):
    name = NameField(metadata={"description": "Any part of a name or an alias"})
    offset = whole(load_default=0)
    limit = whole(1, 1000, load_default=200)


class RecordQuery(Schema):
    league = NameField(metadata={"description": "Count only the league with this id"})


class GameRecordSchema(OpenSchema):
    """Each game adds the totals of its own columns."""

    game = fields.String(required=True)
    played = fields.Integer(required=True)
    wins = fields.Integer(required=True)


class MeetingsSchema(Schema):
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    played = fields.Integer(required=True)
    ahead = fields.Integer(required=True)
    behind = fields.Integer(required=True)
    level = fields.Integer(required=True)


class ReactionsSchema(Schema):
    grabs = fields.Integer(required=True)
    best = fields.Integer(required=True)
    median = fields.Integer(required=True)


class RecordSchema(Schema):
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    played = fields.Integer(required=True)
    wins = fields.Integer(required=True)
    games = list_of(GameRecordSchema)
    head_to_head = list_of(MeetingsSchema)
    reactions = fields.Nested(ReactionsSchema, metadata={"description": "In ms, at dealt tables"})


@routes.route("/players")
@routes.offers(players.listing)
@routes.query(PlayerQuery)
@routes.response(200, PlayerPageSchema)
def list_players(offset: int, limit: int, name: str = "") -> dict[str, Any]:
    """List players by name"""
    found = players.listing(caller(), name, offset, limit + 1)
    more = next_page(offset=offset + limit) if found[limit:] else None
    return {"players": found[:limit], "next": more}


@routes.route("/players", methods=["POST"])
@routes.offers(players.add)
@routes.response(201, PlayerSchema)
def add_player(name: str, aliases: Sequence[str] = ()) -> dict[str, Any]:
    """Add a player, who may share a name with another"""
    return players.one(caller(), players.add(caller(), name, aliases))


@routes.route("/players/<player_id>")
@routes.offers(players.one)
@routes.response(200, PlayerSchema)
def get_player(player_id: str) -> dict[str, Any]:
    """Read a player"""
    return players.one(caller(), player_id)


@routes.route("/players/<player_id>", methods=["PATCH"])
@routes.offers(players.edit)
@routes.response(200, PlayerSchema)
def change_player(
    player_id: str, name: str | None = None, aliases: Sequence[str] | None = None
) -> dict[str, Any]:
    """Rename a player, or set the aliases

    A former name is kept as an alias. Their matches keep the labels that they began with.
    """
    players.edit(caller(), player_id, name, aliases)
    return players.one(caller(), player_id)


@routes.route("/players/<player_id>", methods=["DELETE"])
@routes.offers(players.erase)
@routes.response(204)
def erase(player_id: str) -> None:
    """Erase a player's name, aliases and texts, for good. Their results stay, without a name"""
    players.erase(caller(), player_id)


@routes.route("/players/<player_id>/merge", methods=["PUT"])
@routes.offers(players.merge)
@routes.response(200, PlayerSchema)
def merge_player(player_id: str, into: str) -> dict[str, Any]:
    """Merge a duplicate into the record that stays"""
    players.merge(caller(), player_id, into)
    return players.one(caller(), player_id)


@routes.route("/players/<player_id>/merge", methods=["DELETE"])
@routes.offers(players.unmerge)
@routes.response(200, PlayerSchema)
def unmerge_player(player_id: str) -> dict[str, Any]:
    """Undo a merge"""
    players.unmerge(caller(), player_id)
    return players.one(caller(), player_id)


@routes.route("/players/<player_id>/record")
@routes.offers(players.record)
@routes.query(RecordQuery)
@routes.response(200, RecordSchema)
def get_record(player_id: str, league: str | None = None) -> dict[str, Any]:
    """Read a player's wins, head to head, duels and fouls, income and bonuses"""
    return players.record(caller(), player_id, league)
