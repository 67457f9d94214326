"""The demo club's private pages, as an invented member or head judge would see them."""

from flask import g, render_template, request

from service.application.club import club
from service.application.installation import demo
from service.auth.visitors import caller
from service.pages import home
from service.pages.audit import history
from service.pages.club import club_games, nights, players
from service.pages.forms import Pages
from service.pages.matches.match_view import MatchView

routes = Pages("demo_tour", __name__)


@routes.app_template_global()
def demo_showcases(club_id: str) -> list[tuple[str, MatchView]]:
    found = sorted(demo.showcases(caller(), club_id).items())
    return [(one.match_id, MatchView(one.report)) for _, one in found]


@routes.get("/demo/<any(member, player, night, recap, games, judge):page>")
def show(page: str) -> str:
    # The visitor is that person for this one answer, and is given nothing to act with.
    if page == "judge":
        (g.caller, league_id), g.touring = demo.as_a_head_judge(caller()), True
        return history.worth_a_look(league_id=league_id)
    g.caller, g.touring = demo.as_a_member(caller()), True
    if page == "recap":
        return nights.recap(day=request.args.get("day", ""))
    if page == "player":
        return players.player(player_id=caller().player_id or "")
    if page == "member":
        own = home.showing(caller().club_id) | {"club": club.own(caller())}
        return render_template("home.html", own=own)
    return nights.tonight() if page == "night" else club_games.listing()
