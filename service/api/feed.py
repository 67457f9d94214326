"""A match as it happens, as Server-Sent Events."""

import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from flask import Response, stream_with_context
from marshmallow import Schema

from events.store.database import OUTAGES
from events.store.errors import Declined
from projections.scoreboards import SCOREBOARDS
from service import access, throttle
from service.api.blueprint import Blueprint
from service.api.match_events import RecordedEventSchema, recorded_events
from service.api.report_schemas import ScoreboardSchema
from service.api.schemas import whole
from service.context import tablelog

routes = Blueprint("feed", "A match as it happens")

# A reader that has gone is noticed only by writing to it.
HEARTBEAT_SECONDS = 5.0
_POLL_SECONDS = 1.0

_EVENT, _SCOREBOARD = RecordedEventSchema(), ScoreboardSchema()


class FeedQuery(Schema):
    after = whole(about="Begin after this event", load_default=0)


class FeedHeaders(Schema):
    resume = whole(about="Stands over `after`. A browser sends it", data_key="Last-Event-ID")


@routes.route("/matches/<match_id>/feed")
@routes.open_if_published(access.readable_match)
@routes.query(FeedQuery)
@routes.arguments(FeedHeaders, location="headers", as_kwargs=True)
@routes.response(200, {"type": "string"}, content_type="text/event-stream")
def follow(match_id: str, after: int, resume: int | None = None) -> Response:
    """Follow a match

    Each event is a message whose id is its number. Each new scoreboard is a `scoreboard` message.
    """
    close = throttle.open_stream()
    response = Response(
        stream_with_context(_messages(match_id, after if resume is None else resume)),
        mimetype="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
    response.call_on_close(close)
    return response


def _messages(match_id: str, after: int) -> Iterator[bytes]:
    database, changes = tablelog().database, tablelog().changes
    as_of, heartbeat = 0, time.monotonic() + HEARTBEAT_SECONDS
    yield b"retry: 2000\n\n"
    # On either, the stream ends. The reader connects again, and is told why.
    with suppress(Declined, *OUTAGES), changes.watch(match_id) as watch:
        while not changes.closed:
            with database.reading() as connection:
                # In this order, a scoreboard never comes before the events that it reflects.
                scoreboards = SCOREBOARDS.read(connection, match_id)
                events = recorded_events(connection, match_id, after)
            if events or time.monotonic() >= heartbeat:
                access.forget_visitor()
                access.readable_match(match_id)
            for event in events:
                after = event["number"]
                yield _message(f"id: {after}", _EVENT.dump(event))
            if scoreboards and scoreboards[0]["as_of"] != as_of:
                as_of = scoreboards[0]["as_of"]
                yield _message("event: scoreboard", _SCOREBOARD.dump(scoreboards[0]))
            if time.monotonic() >= heartbeat:
                heartbeat = time.monotonic() + HEARTBEAT_SECONDS
                yield b":\n\n"
            watch.wait(_POLL_SECONDS)


def _message(head: str, data: object) -> bytes:
    return b"%s\ndata: %s\n\n" % (head.encode(), msgspec.json.encode(data))
