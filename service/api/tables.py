"""Dealt tables: matches that are played on screens, and log themselves."""

from typing import Any

from flask import Response, url_for
from marshmallow import Schema, fields

from events.messages import Json
from service.api.blueprint import Blueprint
from service.application import tables
from service.auth.visitors import caller
from service.http import table_feeds

routes = Blueprint("tables", "Matches that are played on screens, with Tablelog as the dealer")


class TableSeatSchema(Schema):
    player = fields.String(required=True)
    token = fields.String(
        required=True,
        allow_none=True,
        metadata={"description": "null for a bot. /seat/TOKEN is its page"},
    )


class OpenedTableSchema(Schema):
    id = fields.String(required=True, metadata={"description": "Also the match's"})
    seats = fields.List(fields.Nested(TableSeatSchema), required=True)


class TableClockSchema(Schema):
    time = fields.Integer(required=True, metadata={"description": "In ms, as `at` in the log"})
    waits = fields.Integer(required=True, metadata={"description": "How many ms until it runs"})


class DealtTableSchema(Schema):
    events = fields.Integer(required=True)
    status = fields.String(required=True, metadata={"description": "A match's, or `waiting`"})
    view = fields.Dict(required=True, metadata={"description": "What the caller may see"})
    moves = fields.List(fields.Dict(), required=True, metadata={"description": "Open to the seat"})
    clock = fields.Nested(TableClockSchema, required=True)


@routes.route("/tables", methods=["POST"])
@routes.offers(tables.open_table)
@routes.response(201, OpenedTableSchema)
def open_table(**table: Any) -> tuple[Json, int, dict[str, str]]:
    """Deal a match"""
    opened = tables.open_table(caller(), **table)
    return opened, 201, {"Location": url_for(".get_table", match_id=opened["id"])}


@routes.route("/tables/<match_id>")
@routes.offers(tables.look)
@routes.response(200, DealtTableSchema)
def get_table(match_id: str) -> Json:
    """Look at a table"""
    return tables.as_json(caller(), *tables.look(caller(), match_id))


@routes.route("/tables/<match_id>/moves", methods=["POST"])
@routes.offers(tables.move, as_kwargs=False)
@routes.response(200, DealtTableSchema)
def make_move(sent: Json, match_id: str) -> Json:
    """Make a move, with a seat's token"""
    return tables.move(caller(), match_id, sent)


@routes.route("/tables/<match_id>/feed")
@routes.offers(tables.look)
@routes.response(200, {"type": "string"}, content_type="text/event-stream")
def follow_table(match_id: str) -> Response:
    """Follow a table

    Each message is the table as `GET /tables/{id}` gives it. A seat answers each `ping` at once.
    """
    return table_feeds.feed(caller(), match_id)


@routes.route("/tables/<match_id>/pongs", methods=["POST"])
@routes.offers(tables.pong)
@routes.response(204)
def answer_ping(match_id: str, sent: int) -> None:
    """Answer a ping, so that the dealer knows the seat's lag"""
    tables.pong(caller(), match_id, sent)
