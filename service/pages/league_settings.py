"""Founding a league and keeping it: settings, penalties and its matches."""

from operator import attrgetter
from typing import Any

from flask import Blueprint, render_template
from werkzeug import Response

from events.games import GAMES
from events.league.scoring import TIE_BREAKS
from service.application import leagues, players
from service.auth.visitors import caller
from service.pages.forms import Form, given, go_to, number, offers, perform, submitted, words

routes = Blueprint("league_settings", __name__)

TIE_BREAK_CHOICES = ("countback:3", *TIE_BREAKS)
_CHOICES = {"games": GAMES, "tie_breaks": TIE_BREAK_CHOICES}


@routes.get("/leagues/new")
@offers(leagues.found)
def new_league() -> str:
    return render_template("league_settings.html", league=None, **_CHOICES)


@routes.post("/leagues")
@offers(leagues.found)
def found() -> Response:
    return go_to("league_pages.league", league_id=perform(leagues.found, **_settings())["id"])


@routes.get("/leagues/<league_id>/settings")
@offers(leagues.change)
def settings(league_id: str) -> str:
    return render_template(
        "league_settings.html",
        **_adjustments(league_id),
        archived=leagues.settings(caller(), league_id)["archived"],
        published=caller().readable_league(league_id).published,
        matches=leagues.latest_matches(caller(), league_id),
        **_CHOICES,
    )


@routes.post("/leagues/<league_id>/settings")
@offers(leagues.change)
def change(league_id: str) -> Response:
    perform(leagues.change, league_id, **_settings())
    return go_to("league_pages.league", league_id=league_id)


@routes.post("/leagues/<league_id>/archive")
@offers(leagues.archive)
def archive(league_id: str) -> Response:
    leagues.archive(caller(), league_id, "archived" in submitted())
    return go_to("home.home")


@routes.get("/leagues/<league_id>/adjustments")
@offers(leagues.adjust)
def adjustments(league_id: str) -> str:
    return render_template("adjustments.html", **_adjustments(league_id))


def _adjustments(league_id: str) -> dict[str, Any]:
    everyone = players.to_choose_from(caller())
    return {
        "league": leagues.own(caller(), league_id).settings,
        "adjustments": leagues.adjustments(caller(), league_id),
        "players": [(one.id, one.name) for one in sorted(everyone, key=attrgetter("name"))],
    }


@routes.post("/leagues/<league_id>/decisions")
@offers(leagues.adjust)
def decide(league_id: str) -> Response:
    form = submitted()
    if "revoke" in form:
        leagues.revoke(caller(), league_id, form["revoke"])
    elif "match" in form:
        leagues.count_match(caller(), league_id, form["match"], "counts" in form)
    else:
        points = abs(number(form.get("points", ""))) * (1 if form.get("sign") == "bonus" else -1)
        perform(leagues.adjust, league_id, points=points, **given(form, "id", "player", "reason"))
    return go_to(".settings" if "match" in form else ".adjustments", league_id=league_id)


def scoring_in(form: Form) -> dict[str, Any]:
    return {
        "points": form.get("points", "linear"),
        "ties": form.get("ties", "split"),
        "best": form.get("best"),
        "tiebreak": list(dict.fromkeys(form.getlist("tiebreak"))),
        "rating": form.get("rating"),
    }


def _settings() -> dict[str, Any]:
    form = submitted()
    plain = {name: form.get(name) for name in ("name", "starts", "ends")}
    chosen = {"games": list(words(form, "games")), "published": "published" in form}
    return plain | chosen | {"scoring": scoring_in(form)}
