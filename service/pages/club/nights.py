"""A club night: ticking who is here, seating those who are free, and the recap."""

from datetime import date

from flask import abort, render_template
from werkzeug import Response

from events.league.scoring import Scoring
from service.application.club import club, games, nights, players
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, names_in, perform, submitted, with_prefix
from service.pages.matches import doubts

routes = Pages("night_pages", __name__)


@routes.get("/night", offers=nights.tonight)
def tonight() -> str:
    everyone = players.to_choose_from(caller()) if caller().may_start_a_match else []
    return render_template(
        "club/night/tonight.html",
        night=nights.tonight(caller()),
        everyone=sorted(everyone, key=lambda one: one.name.casefold()),
        games=[one.name for one in games.listing(caller())],
    )


@routes.post("/night/presence", offers=nights.tick)
def tick() -> Response:
    # The form says who it showed as here, so that it undoes nothing that another phone ticked.
    form = submitted()
    shown, ticked = set(form.getlist("shown")), set(form.getlist("here"))
    if typed := names_in(form, "names"):
        known = [one.name for one in players.to_choose_from(caller())]
        doubts.ask_first(form, doubts.about_names(typed, known))
    perform(nights.tick, arrived=[*ticked - shown, *typed], left=[*shown - ticked])
    return go_to(".tonight")


@routes.post("/night/draw", offers=nights.draw)
def draw() -> str:
    drawn = perform(nights.draw, **given(submitted(), "game", "table_size", "sides"))
    return render_template("club/night/drawn.html", drawn=drawn, names=players.names(caller())[0])


@routes.post("/night/tables", offers=nights.begin)
def begin() -> Response:
    form = submitted()
    ticked = [table.split() for table in form.getlist("table")]
    numbers, tables = [table[0] for table in ticked], [table[1:] for table in ticked]
    drawn = given(form, "game", "after") | {"sides": with_prefix(form, "side.").to_dict()}
    perform(nights.begin, tables=tables, numbers=numbers, **drawn)
    return go_to(".tonight")


@routes.post("/night/end", offers=nights.end)
def end() -> Response:
    return go_to(".recap", day=nights.end(caller()))


@routes.get("/nights/<day>", offers=nights.recap)
def recap(day: str) -> str:
    try:
        wanted = date.fromisoformat(day)
    except ValueError:
        abort(404)
    return render_template(
        "club/night/recap.html",
        recap=nights.recap(caller(), wanted),
        club=club.own(caller()),
        scoring=Scoring(),
    )
