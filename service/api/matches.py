"""Matches: starting and finding them, their events, what they come to, and mending them."""

from typing import Annotated, Any, TypedDict

from flask import Response, request, url_for
from marshmallow import Schema, fields

from events.formats.lines import split
from events.ledger.notes import encode
from events.match import limits
from events.match.report import Status
from events.messages import about
from service.api.blueprint import Blueprint, next_page
from service.api.description import content, events_body
from service.application.club import following
from service.application.fields import LAST_POSITION, NameField, day, one_of, switch, whole
from service.application.matches import editing, match_queries, matches
from service.application.matches.match_queries import MatchJson, PreviewJson
from service.application.matches.matches import Appended
from service.auth.visitors import caller
from service.live import match_feed

routes = Blueprint("matches", "Starting, finding and publishing matches")
events = Blueprint("events", "Appending a match's events, and reading them back")
reports = Blueprint("reports", "Replays, scoreboards, bonuses and rulings")
mending = Blueprint("editing", "Editing a match's result, and removing a match")
feed = Blueprint("feed", "A match as it happens")
confirmations = Blueprint("confirmations", "Players' confirmations of a result")

_OF_A_LOG = ("application/jsonl", "text/plain")


class MatchQuery(Schema):
    club = NameField("List this club's published matches")
    game = NameField()
    status = one_of(Status)
    player = NameField("A player's id or name")
    text = NameField("Words from the game's name or the players'")
    league = NameField("Those that count in the league with this id")
    needs_referee = switch("Whether a finding is unsettled or a dispute open")
    published = fields.Boolean()
    since = day("By the day played, else the day recorded, on the club's clock")
    until = day()
    before = whole(1, LAST_POSITION, "Set by `next`")
    limit = whole(1, 200, load_default=50)


class IrregularQuery(Schema):
    irregular = one_of(
        ["accept"], metadata={"description": 'Treat every event as carrying "irregular": true'}
    )


class AppendQuery(IrregularQuery):
    expect = whole(about="Append only if the match has exactly this many events")


class EventsQuery(Schema):
    after = whole(about="Begin after this event", load_default=0)
    limit = whole(1, about="All of them by default", load_default=limits.EVENTS)


class ReplayQuery(Schema):
    at = whole(1, about="Replay only this many events")
    dispute = whole(
        1, about="Draft this dispute in full, in a match with too many to draft them all"
    )


class WaitQuery(Schema):
    wait_for = whole(about="Wait up to five seconds for `as_of` to reach this", load_default=0)


class FeedQuery(Schema):
    after = whole(about="Begin after this event", load_default=0)
    alive = switch("Send an `alive` message when it is quiet")


class FeedHeaders(Schema):
    resume = whole(about="Stands over `after`. A browser sends it", data_key="Last-Event-ID")


class AppendedJson(TypedDict):
    """The match's new count, with a receipt for the last event that was sent."""

    events: int
    position: int
    leaf_hash: str


class StartedJson(AppendedJson):
    id: str


class MatchPageJson(TypedDict):
    matches: list[MatchJson]
    next: Annotated[str | None, about("The next page's address")]


def _appended(stored: Appended) -> AppendedJson:
    receipt = stored.receipt
    return AppendedJson(
        events=stored.events, position=receipt.number, leaf_hash=encode(receipt.hash)
    )


_STORING: dict[str, Any] = {"status": 201, "again": "Already stored"}


@routes.view(
    "POST /matches", matches.start, IrregularQuery, requestBody=events_body("Start"), **_STORING
)
def start_match(irregular: str | None = None) -> tuple[StartedJson, int, dict[str, str]]:
    """Starts a match, or imports a whole log."""
    stored = matches.start(caller(), split(request.get_data()), bool(irregular))
    location = {"Location": url_for(".get_match", match_id=stored.match_id)}
    # The id comes first, where a shell script can cut it out.
    return {"id": stored.match_id, **_appended(stored)}, 201 if stored.new else 200, location


@routes.view("GET /matches", match_queries.listing, MatchQuery)
def list_matches(limit: int, **filters: Any) -> MatchPageJson:
    """Lists matches, newest first."""
    found = match_queries.listing(caller(), limit + 1, **filters)
    more = next_page(before=found[limit - 1]["position"]) if found[limit:] else None
    return {"matches": found[:limit], "next": more}


_MATCH, _SUMMARY = "/matches/<match_id>", match_queries.summary
routes.offer(f"GET {_MATCH}", _SUMMARY, "get_match")
routes.offer(f"PATCH {_MATCH}", matches.publish, "publish_match", _SUMMARY)
routes.offer(f"POST {_MATCH}/approval", matches.approve, "approve_match", _SUMMARY)
routes.offer(f"PUT {_MATCH}/players/<int(max=63):index>", matches.relink, "relink_player", _SUMMARY)


@events.view(
    f"POST {_MATCH}/events",
    matches.append,
    AppendQuery,
    requestBody=events_body("Event"),
    **_STORING,
)
def append_events(
    match_id: str, irregular: str | None = None, expect: int | None = None
) -> tuple[AppendedJson, int]:
    """Appends one event or several: all, or none."""
    stored = matches.append(caller(), match_id, split(request.get_data()), bool(irregular), expect)
    return _appended(stored), 201 if stored.new else 200


events.offer(
    f"GET {_MATCH}/events", match_queries.events, "list_events", under="events", query=EventsQuery
)


@events.view(f"GET {_MATCH}/log", match_queries.log_file, responses=content(*_OF_A_LOG))
def get_log(match_id: str) -> Response:
    """Downloads the match as a file that `tablelog audit` reads."""
    media_type = request.accept_mimetypes.best_match(_OF_A_LOG, _OF_A_LOG[0])
    return Response(
        match_queries.log_file(caller(), match_id),
        content_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{match_id}.jsonl"'},
    )


reports.offer(f"GET {_MATCH}/replay", match_queries.report, "replay", query=ReplayQuery)
reports.offer(
    f"GET {_MATCH}/scoreboard", match_queries.scoreboard, "get_scoreboard", query=WaitQuery
)
reports.offer(f"GET {_MATCH}/bonuses", match_queries.bonuses, "get_bonuses", query=WaitQuery)
reports.offer(f"GET {_MATCH}/rulings", match_queries.rulings, "get_rulings", query=WaitQuery)


@reports.view(f"POST {_MATCH}/preview", match_queries.preview, requestBody=events_body("Event"))
def preview(match_id: str) -> PreviewJson:
    """Tells what a ruling would change, in the match and in its leagues. Nothing is stored."""
    return match_queries.preview(caller(), match_id, split(request.get_data()))


mending.offer(f"POST {_MATCH}/edit", editing.edit, "edit_match")
mending.offer(f"POST {_MATCH}/removal", editing.remove, "remove_match")
mending.offer(f"POST {_MATCH}/reinstatement", editing.bring_back, "bring_back_match")

confirmations.offer(f"GET {_MATCH}/confirmations", match_queries.confirmed, "list_confirmations")
confirmations.offer(
    f"POST {_MATCH}/confirmations", matches.confirm, "confirm", match_queries.confirmed
)


@feed.view(
    f"GET {_MATCH}/feed",
    match_queries.events,
    FeedQuery,
    FeedHeaders,
    responses=content("text/event-stream"),
)
def follow(match_id: str, after: int, resume: int | None = None, alive: bool = False) -> Response:
    """Follows a match.

    Each event is a message whose id is its number. Each new scoreboard is a `scoreboard` message,
    and each player's confirmation brings a `confirmations` message.
    """
    after = after if resume is None else following.match_resumption(caller(), match_id, resume)
    return match_feed.follow(caller(), match_id, after, alive)
