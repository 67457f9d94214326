"""The club itself: its log, nights, games, catalogue and webhooks."""

from flask import Response
from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.description import content
from service.application.club import catalogue, club, following, games, nights, webhooks
from service.application.fields import LAST_POSITION, day, whole
from service.auth.visitors import caller
from service.live import club_feed

routes = Blueprint("club", "The club, and the history of its decisions")
log = Blueprint("log", "Everything that happens in a club, by position")
night = Blueprint("nights", "Club nights, and the club's list of games")
cards = Blueprint("cards", "A club's catalogue of cards and shapes")
hooks = Blueprint("webhooks", "Telling other programs of results, disputes and rulings")


class PositionQuery(Schema):
    after = whole(0, LAST_POSITION, "Begin after this position", load_default=0)
    epoch = fields.String(
        load_default=None,
        metadata={"description": "The one that `after` was read in. A restore then loses nothing"},
    )


class LogQuery(PositionQuery):
    limit = whole(1, about="No more than 10,000 are given", load_default=following.MOST_ENTRIES)


class PositionHeaders(Schema):
    resume = whole(0, LAST_POSITION, "Stands over `after`", data_key="Last-Event-ID")


class RecapQuery(Schema):
    day = day(data_key="date", required=True)


routes.offer("GET /club", club.own, "get_club")
routes.offer("PATCH /club", club.change, "change_club", club.own)
routes.offer("GET /club/events", club.events, "list_club_events", under="events")

log.offer("GET /club/log", following.read, "read_club_log", query=LogQuery)


@log.view(
    "GET /club/feed",
    following.read,
    PositionQuery,
    PositionHeaders,
    responses=content("text/event-stream"),
)
def follow_club(after: int, epoch: str | None, resume: int | None = None) -> Response:
    """Follows the club's log. Each entry is a message whose id is its position."""
    return club_feed.follow(caller(), after if resume is None else resume, epoch)


night.offer("GET /night", nights.tonight, "get_night")
night.offer("POST /night/presence", nights.tick, "tick_presence", nights.tonight)
night.offer("POST /night/draw", nights.draw, "draw_tables")
night.offer("POST /night/tables", nights.begin, "begin_tables", nights.tonight, status=201)
night.offer("POST /night/end", nights.end, "end_night", nights.recap)
night.offer("GET /night/recap", nights.recap, "get_recap", query=RecapQuery)
night.offer("GET /games", games.listing, "list_games", under="games")
night.offer("POST /games", games.put, "put_game", games.listing, "games")

_CATALOGUE = content("application/json", schema=catalogue.CatalogueSchema)
cards.offer("GET /catalogue", catalogue.listing, "get_catalogue", responses=_CATALOGUE)
cards.offer(
    "POST /catalogue", catalogue.add, "add_to_catalogue", catalogue.listing, responses=_CATALOGUE
)
_CARD = "/catalogue/<part>/<path:name>"
cards.offer(f"GET {_CARD}", catalogue.card, "get_card")
cards.offer(f"PUT {_CARD}", catalogue.edit, "edit_card")
cards.offer(f"POST {_CARD}", catalogue.correct, "correct_matches")

_HOOK = "/webhooks/<webhook_id>"
hooks.offer("GET /webhooks", webhooks.listing, "list_webhooks", under="webhooks")
hooks.offer("POST /webhooks", webhooks.add, "add_webhook", status=201)
hooks.offer(f"DELETE {_HOOK}", webhooks.remove, "remove_webhook")
hooks.offer(f"POST {_HOOK}/test", webhooks.send_a_test, "try_webhook")
hooks.offer(f"POST {_HOOK}/resume", webhooks.resume, "resume_webhook")
hooks.offer(f"GET {_HOOK}/deliveries", webhooks.sent_to, "list_deliveries", under="deliveries")
