"""A club's players."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length
from sqlalchemy import Connection

from events.league.book import Book
from events.store import books, identities, leagues, players
from events.store.books import OpenBook
from events.store.players import ClubPlayer
from events.store.roles import Role
from projections import player_records
from service import access
from service.api.blueprint import Blueprint, next_page
from service.api.schemas import NameField, OpenSchema, list_of, whole
from service.context import tablelog
from service.upkeep.erasing import erase_player

routes = Blueprint("players", "A club's players")


class PlayerSchema(Schema):
    id = fields.String(dump_only=True)
    name = NameField(required=True)
    aliases = fields.List(NameField(), validate=Length(max=50))
    guest = fields.Boolean(
        dump_only=True, metadata={"description": "A match brought the name in. Renaming ends this"}
    )
    merged_into = fields.String(dump_only=True, allow_none=True)


class PlayerChangesSchema(PlayerSchema):
    name = NameField()


class PlayerPageSchema(Schema):
    players = list_of(PlayerSchema)
    next = fields.String(allow_none=True, metadata={"description": "The next page's address"})


class PlayerQuery(Schema):
    name = NameField(metadata={"description": "Any part of a name or an alias"})
    offset = whole(load_default=0)
    limit = whole(1, 1000, load_default=200)


class MergeSchema(Schema):
    into = NameField(required=True, metadata={"description": "The id of the record that stays"})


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


class RecordSchema(Schema):
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    played = fields.Integer(required=True)
    wins = fields.Integer(required=True)
    games = list_of(GameRecordSchema)
    head_to_head = list_of(MeetingsSchema)


@routes.route("/players")
@routes.needs(Role.VIEWER)
@routes.query(PlayerQuery)
@routes.response(200, PlayerPageSchema)
def list_players(offset: int, limit: int, name: str = "") -> dict[str, Any]:
    """List players by name"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        found = players.page(connection, club_id, name, offset, limit + 1)
        listed = _in_full(connection, books.read(connection, club_id), found[:limit])
    return {"players": listed, "next": next_page(offset=offset + limit) if found[limit:] else None}


@routes.route("/players", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PlayerSchema, as_kwargs=True)
@routes.response(201, PlayerSchema)
def add_player(name: str, aliases: Sequence[str] = ()) -> dict[str, Any]:
    """Add a player, who may share a name with another"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        players.add(desk.connection, desk.club_id, [player := players.newcomer(name, guest=False)])
        players.set_aliases(desk.connection, player, aliases)
        return _player(desk, player.id)


@routes.route("/players/<player_id>")
@routes.needs(Role.VIEWER)
@routes.response(200, PlayerSchema)
def get_player(player_id: str) -> dict[str, Any]:
    """Read a player"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        player = players.get(connection, club_id, player_id)
        return _in_full(connection, books.read(connection, club_id), [player])[0]


@routes.route("/players/<player_id>", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PlayerChangesSchema, as_kwargs=True)
@routes.response(200, PlayerSchema)
def change_player(
    player_id: str, name: str | None = None, aliases: Sequence[str] | None = None
) -> dict[str, Any]:
    """Rename a player, or set the aliases. Their matches keep the labels that they began with"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        player = players.get(desk.connection, desk.club_id, player_id)
        if name:
            player = players.rename(desk.connection, desk.club_id, player_id, name)
        if aliases is not None:
            players.set_aliases(desk.connection, player, aliases)
        return _player(desk, player_id)


@routes.route("/players/<player_id>", methods=["DELETE"])
@routes.needs(Role.ORGANISER)
@routes.response(204)
def erase(player_id: str) -> None:
    """Erase a player's name, aliases and texts, for good. Their results stay, without a name"""
    erase_player(tablelog(), access.holder().recorder, player_id)


@routes.route("/players/<player_id>/merge", methods=["PUT"])
@routes.needs(Role.ORGANISER)
@routes.arguments(MergeSchema, as_kwargs=True)
@routes.response(200, PlayerSchema)
def merge_player(player_id: str, into: str) -> dict[str, Any]:
    """Merge a duplicate into the record that stays"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        identities.merge(desk, player_id, into)
        return _player(desk, player_id)


@routes.route("/players/<player_id>/merge", methods=["DELETE"])
@routes.needs(Role.ORGANISER)
@routes.response(200, PlayerSchema)
def unmerge_player(player_id: str) -> dict[str, Any]:
    """Undo a merge"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        identities.unmerge(desk, player_id)
        return _player(desk, player_id)


@routes.route("/players/<player_id>/record")
@routes.needs(Role.VIEWER)
@routes.query(RecordQuery)
@routes.response(200, RecordSchema)
def get_record(player_id: str, league: str | None = None) -> dict[str, Any]:
    """Read a player's wins, head to head, duels and fouls, income and bonuses"""
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        player, book = players.get(connection, club_id, player_id), books.read(connection, club_id)
        within = leagues.get(book, league) if league else None
        return player_records.record(connection, book, club_id, player.id, within)


def _player(desk: OpenBook, player_id: str) -> dict[str, Any]:
    player = players.get(desk.connection, desk.club_id, player_id)
    return _in_full(desk.connection, desk.book, [player])[0]


def _in_full(
    connection: Connection, book: Book, found: Sequence[ClubPlayer]
) -> list[dict[str, Any]]:
    aliases = players.aliases_of(connection, [player.id for player in found])
    return [
        asdict(p) | {"aliases": aliases[p.id], "merged_into": book.merged.get(p.id)} for p in found
    ]
