"""Dealt tables: matches that are played on screens, and log themselves."""

from typing import Any

from flask import Response, request, url_for

from service.api.blueprint import Blueprint
from service.api.description import content
from service.application.dealt import tables
from service.application.dealt.tables import DealtTableJson, OpenedTableJson
from service.auth.visitors import caller
from service.live import table_feed

routes = Blueprint("tables", "Matches that are played on screens, with Tablelog as the dealer")

routes.offer("GET /tables/<match_id>", tables.seen, "get_table")
routes.offer("POST /tables/<match_id>/pongs", tables.pong, "answer_ping")


@routes.view("POST /tables", tables.open_table, status=201)
def open_table(**table: Any) -> tuple[OpenedTableJson, int, dict[str, str]]:
    """Deals a match."""
    opened = tables.open_table(caller(), **table)
    return opened, 201, {"Location": url_for(".get_table", match_id=opened["id"])}


@routes.view("POST /tables/<match_id>/moves", tables.move)
def make_move(**sent: Any) -> DealtTableJson:
    """Makes a move, with a seat's token."""
    del sent["match_id"]  # A move's fields are open, and one of this name must not pick the table.
    return tables.move(caller(), (request.view_args or {})["match_id"], sent)


@routes.view("GET /tables/<match_id>/feed", tables.look, responses=content("text/event-stream"))
def follow_table(match_id: str) -> Response:
    """Follows a table.

    Each message is the table as `GET /tables/{id}` gives it. A seat answers each `ping` at once.
    """
    return table_feed.follow(caller(), match_id)
