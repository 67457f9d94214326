"""Everything that happens in a club, by position."""

from typing import Any

from flask import Response, current_app
from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.feed import HEARTBEAT_SECONDS
from service.api.match_events import RecordedEventSchema
from service.api.schemas import list_of
from service.application import following
from service.application.fields import whole
from service.auth import throttle
from service.auth.visitors import caller
from service.context import EXTENSION
from service.http.club_feeds import ClubFeeds, Follower
from service.http.outlets import Outlet, event_stream

routes = Blueprint("log", "Everything that happens in a club, by position")
routes.record_once(
    lambda state: state.app.extensions.update(
        {__name__: ClubFeeds(state.app.extensions[EXTENSION])}
    )
)

_LARGEST = 2**53 - 1


class PositionQuery(Schema):
    after = whole(0, _LARGEST, "Begin after this position", load_default=0)
    epoch = fields.String(
        load_default=None,
        metadata={"description": "The one that `after` was read in. A restore then loses nothing"},
    )


class LogQuery(PositionQuery):
    limit = whole(1, about="No more than 10,000 are given", load_default=following.MOST_ENTRIES)


class PositionHeaders(Schema):
    resume = whole(0, _LARGEST, "Stands over `after`", data_key="Last-Event-ID")


class LogEntrySchema(RecordedEventSchema):
    """An event's own fields, and these."""

    match = fields.String(metadata={"description": "If it is about one match"})


class LogSchema(Schema):
    entries = list_of(LogEntrySchema)
    head = fields.Integer(required=True, metadata={"description": "The log's last position"})
    epoch = fields.String(metadata={"description": "Send it with the next `after`"})


@routes.route("/club/log")
@routes.offers(following.entries)
@routes.query(LogQuery)
@routes.response(200, LogSchema)
def read_club_log(after: int, limit: int, epoch: str | None) -> dict[str, Any]:
    """Read every event of the club after a position, in order"""
    # The epoch is read first, so that a restore in between sends the next request back.
    _, present = following.reach(caller())
    begin = following.resumption(caller(), after, epoch) if epoch else after
    entries = following.entries(caller(), begin, limit)
    return {"entries": entries, "head": following.reach(caller())[0], "epoch": present}


@routes.route("/club/feed")
@routes.offers(following.entries)
@routes.query(PositionQuery)
@routes.arguments(PositionHeaders, location="headers", as_kwargs=True)
@routes.response(200, {"type": "string"}, content_type="text/event-stream")
def follow_club(after: int, epoch: str | None, resume: int | None = None) -> Response:
    """Follow the club's log. Each entry is a message whose id is its position"""
    _, present = following.reach(caller())
    position = following.resumption(caller(), after if resume is None else resume, epoch)
    (outlet := Outlet(HEARTBEAT_SECONDS)).closing.callback(throttle.open_stream())
    outlet.put(b"retry: 2000\n\n")
    current_app.extensions[__name__].add(Follower(outlet, caller().holder, position, present))
    return event_stream(outlet)
