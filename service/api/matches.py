"""Starting, finding and publishing matches."""

from typing import Any

from flask import request, url_for
from marshmallow import Schema, fields

from events.formats.lines import split
from events.match.report import Status
from service.api.blueprint import Blueprint, next_page
from service.api.schemas import AppendedSchema, IrregularQuery, events_body
from service.application import match_queries, matches
from service.application.fields import NameField, day, one_of, whole
from service.application.matches import Appended
from service.auth.visitors import caller

routes = Blueprint("matches", "Starting, finding and publishing matches")


class MatchIdSchema(Schema):
    id = fields.String(required=True, attribute="match_id")


class StartedSchema(AppendedSchema, MatchIdSchema):
    """The id comes first, where a shell script can cut it out."""


class MatchPlayerSchema(Schema):
    index = fields.Integer(required=True)
    label = fields.String(required=True)
    name = fields.String(metadata={"description": "Today's, with a number for a namesake"})
    id = fields.String(allow_none=True, metadata={"description": "null for an anonymous player"})
    place = fields.Integer(allow_none=True)


class MatchSchema(Schema):
    id = fields.String(required=True)
    club = fields.String(required=True)
    game = fields.String(required=True)
    played = fields.String(allow_none=True)
    day = fields.Date(metadata={"description": "When it was played, by the club's clock"})
    recorded = fields.AwareDateTime(required=True)
    superseded_by = fields.String(allow_none=True, metadata={"description": "After an edit"})
    table = fields.Integer(allow_none=True, metadata={"description": "At a club night"})
    published = fields.Boolean(required=True)
    rules_version = fields.Integer(required=True)
    events = fields.Integer(metadata={"description": "How many are stored. Not in lists"})
    as_of = fields.Integer(metadata={"description": "How many events the fields below reflect"})
    status = fields.String(allow_none=True)
    needs_referee = fields.Boolean(allow_none=True)
    players = fields.List(fields.Nested(MatchPlayerSchema), required=True)


class MatchPageSchema(Schema):
    matches = fields.List(fields.Nested(MatchSchema), required=True)
    next = fields.String(allow_none=True, metadata={"description": "The next page's address"})


class MatchQuery(Schema):
    club = NameField(metadata={"description": "List this club's published matches"})
    game = NameField()
    status = one_of(Status)
    player = NameField(metadata={"description": "A player's id or name"})
    text = NameField(metadata={"description": "Words from the game's name or the players'"})
    league = NameField(metadata={"description": "Those that count in the league with this id"})
    needs_referee = fields.Boolean(
        metadata={"description": "Whether a finding is unsettled or a dispute open"}
    )
    published = fields.Boolean()
    since = day("By the day played, else the day recorded, on the club's clock")
    until = day()
    before = whole(1, 2**53, "Set by `next`")
    limit = whole(1, 200, load_default=50)


@routes.route("/matches", methods=["POST"])
@routes.offers(matches.start)
@routes.query(IrregularQuery)
@routes.response(201, StartedSchema)
@routes.alt_response(200, schema=StartedSchema, description="Already stored", success=True)
@routes.doc(requestBody=events_body("Start"))
def start_match(irregular: str | None = None) -> tuple[Appended, int, dict[str, str]]:
    """Start a match, or import a whole log"""
    stored = matches.start(caller(), split(request.get_data()), bool(irregular))
    location = {"Location": url_for(".get_match", match_id=stored.match_id)}
    return stored, 201 if stored.new else 200, location


@routes.route("/matches")
@routes.offers(match_queries.listing)
@routes.query(MatchQuery)
@routes.response(200, MatchPageSchema)
def list_matches(limit: int, club: str | None = None, **filters: Any) -> dict[str, Any]:
    """List matches, newest first"""
    found = match_queries.listing(caller(), limit + 1, club, **filters)
    if len(found) <= limit:
        return {"matches": found, "next": None}
    return {"matches": found[:limit], "next": next_page(before=found[limit - 1]["position"])}


@routes.route("/matches/<match_id>")
@routes.offers(match_queries.summary)
@routes.response(200, MatchSchema)
def get_match(match_id: str) -> dict[str, Any]:
    """Read a match's summary"""
    return match_queries.summary(caller(), match_id)


@routes.route("/matches/<match_id>", methods=["PATCH"])
@routes.offers(matches.publish)
@routes.response(200, MatchSchema)
def publish_match(match_id: str, published: bool) -> dict[str, Any]:
    """Publish a match, so that anyone can read it, or make it private again"""
    matches.publish(caller(), match_id, published)
    return match_queries.summary(caller(), match_id)


@routes.route("/matches/<match_id>/players/<int(max=63):index>", methods=["PUT"])
@routes.offers(matches.relink, as_kwargs=False)
@routes.response(200, MatchSchema)
def relink_player(body: dict[str, str], match_id: str, index: int) -> dict[str, Any]:
    """Move one player's result to the right namesake"""
    matches.relink(caller(), match_id, index, **body)
    return match_queries.summary(caller(), match_id)
