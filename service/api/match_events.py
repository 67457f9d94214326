"""Appending a match's events, and reading them back."""

from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from events.formats.lines import split
from events.match import limits
from service.api.blueprint import Blueprint
from service.api.schemas import AppendedSchema, IrregularQuery, OpenSchema, events_body
from service.application import match_queries, matches
from service.application.fields import whole
from service.application.matches import Appended
from service.auth.visitors import caller

routes = Blueprint("events", "Appending a match's events, and reading them back")

_OF_A_LOG = ("application/jsonl", "text/plain")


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
@routes.offers(matches.append)
@routes.query(AppendQuery)
@routes.response(201, AppendedSchema)
@routes.alt_response(200, schema=AppendedSchema, description="Already stored", success=True)
@routes.doc(requestBody=events_body("Event"))
def append_events(
    match_id: str, irregular: str | None = None, expect: int | None = None
) -> tuple[Appended, int]:
    """Append one event or several: all, or none"""
    stored = matches.append(caller(), match_id, split(request.get_data()), bool(irregular), expect)
    return stored, 201 if stored.new else 200


@routes.route("/matches/<match_id>/events")
@routes.offers(match_queries.events)
@routes.query(EventsQuery)
@routes.response(200, RecordedEventsSchema)
def list_events(match_id: str, after: int, limit: int) -> dict[str, Any]:
    """Read the events as recorded, with who recorded them and when"""
    return {"events": match_queries.events(caller(), match_id, after, limit)}


@routes.route("/matches/<match_id>/log")
@routes.offers(match_queries.log_file)
@routes.response(200, {"type": "string"}, content_type="application/jsonl")
@routes.doc(responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}})
def get_log(match_id: str) -> Response:
    """Download the match as a file that `tablelog audit` reads"""
    media_type = request.accept_mimetypes.best_match(_OF_A_LOG, _OF_A_LOG[0])
    return Response(
        match_queries.log_file(caller(), match_id),
        content_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{match_id}.jsonl"'},
    )
