"""A match as it happens, as Server-Sent Events."""

from collections.abc import Iterator
from contextlib import suppress
from queue import Empty

from flask import Response, current_app
from flask.sansio.blueprints import BlueprintSetupState
from marshmallow import Schema

from events.store import log
from events.store.database import OUTAGES
from events.store.matches import MatchRecord
from service import access, throttle
from service.api.blueprint import Blueprint
from service.api.broadcast import Broadcaster
from service.api.news import News, Reached
from service.api.schemas import whole
from service.context import EXTENSION, tablelog
from service.tokens import Holder

routes = Blueprint("feed", "A match as it happens")

# A reader that has gone is noticed only by writing to it.
HEARTBEAT_SECONDS = 5.0


def _set_up(state: BlueprintSetupState) -> None:
    wired = state.app.extensions[EXTENSION]
    state.app.extensions[__name__] = Broadcaster(wired.database, wired.changes)


routes.record_once(_set_up)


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
    match = access.readable_match(match_id)
    if resume is not None:
        with tablelog().database.reading() as connection:
            after = min(resume, log.length(connection, match_id))  # A restore can shorten it.
    close = throttle.open_stream()
    response = Response(
        _messages(current_app.extensions[__name__], match, access.visitor(), Reached(after)),
        mimetype="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
    response.call_on_close(close)
    return response


def _messages(
    broadcaster: Broadcaster, match: MatchRecord, viewer: Holder | None, seen: Reached
) -> Iterator[bytes]:
    yield b"retry: 2000\n\n"
    with suppress(*OUTAGES), broadcaster.following(match, viewer) as inbox:
        news: News | None = broadcaster.so_far(match.id, seen)
        while news:
            yield from news.since(seen)
            seen = news.reaches(seen)
            try:
                news = inbox.get(timeout=HEARTBEAT_SECONDS)
            except Empty:
                yield b":\n\n"
