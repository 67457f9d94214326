"""A match as it happens, as Server-Sent Events."""

from contextlib import ExitStack

from flask import Response, current_app
from flask.sansio.blueprints import BlueprintSetupState
from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.application import news
from service.application.fields import whole
from service.auth import throttle
from service.auth.visitors import caller
from service.context import EXTENSION
from service.http.broadcast import Broadcaster
from service.http.outlets import Outlet, event_stream

routes = Blueprint("feed", "A match as it happens")

HEARTBEAT_SECONDS = 5.0


def _set_up(state: BlueprintSetupState) -> None:
    wired = state.app.extensions[EXTENSION]
    state.app.extensions[__name__] = Broadcaster(wired.database, wired.changes)


routes.record_once(_set_up)


class FeedQuery(Schema):
    after = whole(about="Begin after this event", load_default=0)
    alive = fields.Boolean(metadata={"description": "Send an `alive` message when it is quiet"})


class FeedHeaders(Schema):
    resume = whole(about="Stands over `after`. A browser sends it", data_key="Last-Event-ID")


@routes.route("/matches/<match_id>/feed")
@routes.offers(news.beginning)
@routes.query(FeedQuery)
@routes.arguments(FeedHeaders, location="headers", as_kwargs=True)
@routes.response(200, {"type": "string"}, content_type="text/event-stream")
def follow(match_id: str, after: int, resume: int | None = None, alive: bool = False) -> Response:
    """Follow a match

    Each event is a message whose id is its number. Each new scoreboard is a `scoreboard` message,
    and each player's confirmation brings a `confirmations` message.
    """
    seen = news.beginning(caller(), match_id, after, resume)
    broadcaster: Broadcaster = current_app.extensions[__name__]
    outlet = Outlet(HEARTBEAT_SECONDS, b"event: alive\ndata: {}\n\n" if alive else b":\n\n")
    with ExitStack() as unless_it_opens:
        unless_it_opens.callback(outlet.close)
        outlet.closing.callback(throttle.open_stream())
        broadcaster.feed(caller(), match_id, seen, outlet)
        unless_it_opens.pop_all()
    return event_stream(outlet)
