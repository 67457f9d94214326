"""Ending a season, and starting the next."""

import re

from flask import render_template
from werkzeug import Response

from service.application.leagues import leagues, seasons
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, perform, submitted

routes = Pages("season_pages", __name__)


@routes.post("/leagues/<league_id>/end", offers=seasons.end)
def end(league_id: str) -> Response:
    seasons.end(caller(), league_id)
    return go_to("league_pages.league", league_id=league_id)


@routes.post("/leagues/<league_id>/reopen", offers=seasons.reopen)
def reopen(league_id: str) -> Response:
    seasons.reopen(caller(), league_id)
    return go_to("league_pages.league", league_id=league_id)


@routes.get("/leagues/<league_id>/next", offers=seasons.start_the_next)
def next_season(league_id: str) -> str:
    starts, ends = seasons.next_dates(caller(), league_id)
    old = leagues.settings(caller(), league_id)
    # Season 3 is followed by Season 4, but Spring 2026 seldom by Spring 2027.
    name, numbered = re.subn(
        r"(?<![0-9])[0-9]{1,2}(?=[^0-9]*$)", lambda n: str(int(n[0]) + 1), old["name"]
    )
    return render_template(
        "leagues/next_season.html", old=old, name=name if numbered else "", starts=starts, ends=ends
    )


@routes.post("/leagues/<league_id>/next", offers=seasons.start_the_next)
def start_the_next(league_id: str) -> Response:
    form = submitted()
    new = perform(
        seasons.start_the_next, league_id, ends=form.get("ends"), **given(form, "name", "starts")
    )
    return go_to("league_pages.league", league_id=new)
