"""Looking across a league or a tournament: its timeline, and what is worth a look."""

from service.api.blueprint import Blueprint
from service.application.audit import fair_play, timeline

routes = Blueprint("audit", "A league's timeline, and its fair-play check")

_LEAGUE = "/leagues/<league_id>"
routes.offer(f"GET {_LEAGUE}/timeline", timeline.read, "get_timeline", query=timeline.TimelineQuery)
routes.offer(f"GET {_LEAGUE}/fair-play", fair_play.worth_a_look, "get_fair_play")
routes.offer(
    f"PUT {_LEAGUE}/fair-play/<signal_id>", fair_play.mark, "mark_signal", fair_play.worth_a_look
)
