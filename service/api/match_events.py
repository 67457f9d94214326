"""Appending a match's events, and reading them back."""

from collections.abc import Sequence
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields
from sqlalchemy import Connection

from events.formats import wire
from events.formats.leaf import Leaf
from events.formats.lines import split
from events.match import limits
from events.store import matches
from events.store.roles import Role
from events.store.scribe import Appended
from events.store.stamps import as_datetime
from service import access, tokens
from service.api.blueprint import Blueprint
from service.api.schemas import AppendedSchema, IrregularQuery, OpenSchema, events_body, whole
from service.context import tablelog

routes = Blueprint("events", "Appending a match's events, and reading them back")


class AppendQuery(IrregularQuery):
    expect = whole(about="Append only if the match has exactly this many events")


class EventsQuery(Schema):
    after = whole(about="Begin after this event", load_default=0)
    limit = whole(1, about="All of them by default", load_default=limits.EVENTS)


class RecorderSchema(Schema):
    id = fields.String(required=True)
    role = fields.String(allow_none=True)
    name = fields.String(allow_none=True)


class RecordedEventSchema(OpenSchema):
    """An event's own fields, and these."""

    number = fields.Integer(required=True)
    type = fields.String(required=True)
    recorded_by = fields.Nested(RecorderSchema, required=True)
    recorded_at = fields.AwareDateTime(required=True)
    position = fields.Integer(required=True, metadata={"description": "In the club's log"})


class RecordedEventsSchema(Schema):
    events = fields.List(fields.Nested(RecordedEventSchema), required=True)


@routes.route("/matches/<match_id>/events", methods=["POST"])
@routes.needs(Role.SCORER)
@routes.query(AppendQuery)
@routes.response(201, AppendedSchema)
@routes.alt_response(200, schema=AppendedSchema, description="Already stored", success=True)
@routes.doc(requestBody=events_body("Event"))
def append_events(
    match_id: str, irregular: str | None = None, expect: int | None = None
) -> tuple[Appended, int]:
    """Append one event or several: all, or none"""
    recorder = access.holder().recorder
    lines = split(request.get_data())
    stored = tablelog().scribe.append(recorder, match_id, lines, bool(irregular), expect)
    return stored, 201 if stored.new else 200


@routes.route("/matches/<match_id>/events")
@routes.open_if_published(access.readable_match)
@routes.query(EventsQuery)
@routes.response(200, RecordedEventsSchema)
def list_events(match_id: str, after: int, limit: int) -> dict[str, Any]:
    """Read the events as recorded, with who recorded them and when"""
    with tablelog().database.reading() as connection:
        return {"events": recorded_events(connection, match_id, after, limit)}


@routes.route("/matches/<match_id>/log")
@routes.open_if_published(access.readable_match)
@routes.response(200, {"type": "string"}, content_type="application/jsonl")
def get_log(match_id: str) -> Response:
    """Download the match as a file that `tablelog audit` reads"""
    with tablelog().database.reading() as connection:
        leaves = matches.recorded(connection, match_id)
    return Response(
        wire.write_lines(leaf.event for leaf in leaves),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{match_id}.jsonl"'},
    )


def recorded_events(
    connection: Connection, match_id: str, after: int, limit: int | None = None
) -> list[dict[str, Any]]:
    return as_recorded(connection, matches.recorded(connection, match_id, after, limit))


def as_recorded(connection: Connection, leaves: Sequence[Leaf[Any]]) -> list[dict[str, Any]]:
    if not leaves:
        return []
    names = tokens.names_of(connection, {leaf.recorder for leaf in leaves})
    return [
        {
            "number": leaf.number,
            **wire.write(leaf.event),
            "recorded_by": {
                "id": leaf.recorder,
                "role": leaf.role,
                "name": names.get(leaf.recorder),
            },
            "recorded_at": as_datetime(leaf.time),
            "position": leaf.position,
        }
        for leaf in leaves
    ]
