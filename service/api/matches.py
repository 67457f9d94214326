"""Starting, finding and publishing matches."""

from dataclasses import replace
from typing import Any

from flask import request, url_for
from marshmallow import Schema, fields
from sqlalchemy import Connection

from events.formats.lines import split
from events.match.report import Status
from events.store import identities, log, matches
from events.store.roles import Role
from events.store.scribe import Appended
from projections import match_list
from projections.match_list import MatchFilter
from service import access
from service.api.blueprint import Blueprint, next_page
from service.api.schemas import (
    AppendedSchema,
    IrregularQuery,
    NameField,
    day,
    events_body,
    one_of,
    whole,
)
from service.context import tablelog

routes = Blueprint("matches", "Starting, finding and publishing matches")


class MatchIdSchema(Schema):
    id = fields.String(required=True, attribute="match_id")


class StartedSchema(AppendedSchema, MatchIdSchema):
    """The id comes first, where a shell script can cut it out."""


class MatchPlayerSchema(Schema):
    index = fields.Integer(required=True)
    label = fields.String(required=True)
    id = fields.String(allow_none=True, metadata={"description": "null for an anonymous player"})
    place = fields.Integer(allow_none=True)


class MatchSchema(Schema):
    id = fields.String(required=True)
    club = fields.String(required=True)
    game = fields.String(required=True)
    played = fields.String(allow_none=True)
    recorded = fields.AwareDateTime(required=True)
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
    league = NameField(metadata={"description": "Those that count in the league with this id"})
    needs_referee = fields.Boolean(
        metadata={"description": "Whether a finding is unsettled or a dispute open"}
    )
    published = fields.Boolean()
    since = day("By the day played, else the UTC day recorded")
    until = day()
    before = whole(1, 2**53, "Set by `next`")
    limit = whole(1, 200, load_default=50)


class RelinkSchema(Schema):
    id = NameField(required=True, metadata={"description": "The right player's id"})


class PublishSchema(Schema):
    published = fields.Boolean(required=True)


@routes.route("/matches", methods=["POST"])
@routes.needs(Role.SCORER)
@routes.query(IrregularQuery)
@routes.response(201, StartedSchema)
@routes.alt_response(200, schema=StartedSchema, description="Already stored", success=True)
@routes.doc(requestBody=events_body("Start"))
def start_match(irregular: str | None = None) -> tuple[Appended, int, dict[str, str]]:
    """Start a match, or import a whole log"""
    recorder = access.holder().recorder
    stored = tablelog().scribe.start(recorder, split(request.get_data()), bool(irregular))
    location = {"Location": url_for(".get_match", match_id=stored.match_id)}
    return stored, 201 if stored.new else 200, location


@routes.route("/matches")
@routes.open_if_published(access.visitor)
@routes.query(MatchQuery)
@routes.response(200, MatchPageSchema)
def list_matches(limit: int, club: str | None = None, **filters: Any) -> dict[str, Any]:
    """List matches, newest first"""
    wanted = MatchFilter(**filters)
    if club is None:
        access.require(Role.VIEWER)
        club = access.holder().club_id
    elif not access.is_member(club):
        if wanted.player:  # The answer would tell a stranger who is in the club.
            raise access.NeedsToken
        wanted = replace(wanted, published=True)
    with tablelog().database.reading() as connection:
        found = match_list.page(connection, club, wanted, limit + 1)
    if len(found) <= limit:
        return {"matches": found, "next": None}
    return {"matches": found[:limit], "next": next_page(before=found[limit - 1]["position"])}


@routes.route("/matches/<match_id>")
@routes.open_if_published(access.readable_match)
@routes.response(200, MatchSchema)
def get_match(match_id: str) -> dict[str, Any]:
    """Read a match's summary"""
    with tablelog().database.reading() as connection:
        return _summary(connection, match_id)


@routes.route("/matches/<match_id>", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PublishSchema, as_kwargs=True)
@routes.response(200, MatchSchema)
def publish_match(match_id: str, published: bool) -> dict[str, Any]:
    """Publish a match, so that anyone can read it, or make it private again"""
    access.own_match(match_id)
    with tablelog().database.writing() as connection:
        matches.publish(connection, match_id, published)
        return _summary(connection, match_id)


@routes.route("/matches/<match_id>/players/<int(max=63):index>", methods=["PUT"])
@routes.needs(Role.ORGANISER)
@routes.arguments(RelinkSchema)
@routes.response(200, MatchSchema)
def relink_player(body: dict[str, str], match_id: str, index: int) -> dict[str, Any]:
    """Move one player's result to the right namesake"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        identities.relink(desk, match_id, index, body["id"])
        return _summary(desk.connection, match_id)


def _summary(connection: Connection, match_id: str) -> dict[str, Any]:
    match = matches.find(connection, match_id)
    assert match
    return match_list.one(connection, match) | {"events": log.length(connection, match_id)}
