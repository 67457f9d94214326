"""Founding a league and keeping it: settings, penalties and its matches."""

from operator import attrgetter
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import redirect, render_template, url_for
from werkzeug import Response

from events.league.presets import PRESETS, preset_of
from events.league.scoring import TIE_BREAKS
from service.application.club import club, games, players
from service.application.leagues import leagues
from service.application.matches import match_queries
from service.auth.visitors import caller
from service.pages.forms import (
    Form,
    Pages,
    given,
    go_to,
    names_in,
    number,
    perform,
    submitted,
)

routes = Pages("league_settings", __name__)

TIE_BREAK_CHOICES = ("countback:3", *TIE_BREAKS)
_GAMES_OFFERED = 12


def _choices() -> dict[str, Any]:
    usual = [str(one.name) for one in games.listing(caller())]
    return {"games": usual[:_GAMES_OFFERED], "tie_breaks": TIE_BREAK_CHOICES, "presets": PRESETS}


@routes.get("/leagues/new", offers=leagues.found)
def new_league() -> str:
    """Offers a first day, without which the league would begin with every result of the club."""
    starts = club.today(caller()) if match_queries.listing(caller(), 1) else None
    return render_template(
        "leagues/league_settings.html", league=None, starts=starts, preset="total", **_choices()
    )


@routes.post("/leagues", offers=leagues.found)
def found() -> Response:
    return go_to("league_pages.league", league_id=perform(leagues.found, **_settings()))


@routes.get("/leagues/<league_id>/settings", offers=leagues.change)
def settings(league_id: str) -> str | Response:
    league, about = leagues.own(caller(), league_id).settings, leagues.settings(caller(), league_id)
    if about["kind"] != "league":
        page = "circuit_pages.settings" if about["kind"] == "circuit" else "tournament_forms.plan"
        return go_to(page, league_id=league_id)
    state = {
        "archived": about["archived"],
        "published": about["published"],
        "ended": about["ended"],
    }
    preset = preset_of(league.scoring)
    return render_template(
        "leagues/league_settings.html", league=league, preset=preset, **state, **_choices()
    )


@routes.post("/leagues/<league_id>/settings", offers=leagues.change)
def change(league_id: str) -> Response:
    changes = {"published": "published" in submitted()} if "only" in submitted() else _settings()
    perform(leagues.change, league_id, **changes)
    return go_to("league_pages.league", league_id=league_id)


@routes.post("/leagues/<league_id>/archive", offers=leagues.archive)
def archive(league_id: str) -> Response:
    leagues.archive(caller(), league_id, "archived" in submitted())
    return go_to("home.home")


@routes.get("/leagues/<league_id>/adjustments", offers=leagues.adjust)
def adjustments(league_id: str) -> str:
    everyone = sorted(players.to_choose_from(caller()), key=attrgetter("name"))
    return render_template(
        "leagues/adjustments.html",
        league=leagues.own(caller(), league_id).settings,
        adjustments=leagues.adjustments(caller(), league_id),
        players=[(one.id, one.name) for one in everyone],
    )


@routes.post("/leagues/<league_id>/decisions", offers=leagues.adjust)
def decide(league_id: str) -> Response:
    form = submitted()
    if "revoke" in form:
        leagues.revoke(caller(), league_id, form["revoke"])
    elif "match" in form:
        leagues.count_match(caller(), league_id, form["match"], "counts" in form)
        back = dict(parse_qsl(form.get("back", "")))
        return redirect(
            f"{url_for('match_lists.of_a_league', league_id=league_id)}?{urlencode(back)}", 303
        )
    else:
        points = abs(number(form.get("points", ""))) * (1 if form.get("sign") == "bonus" else -1)
        perform(
            leagues.adjust,
            league_id,
            points=points,
            **given(form, "id", "player", "reason", "public", "date"),
        )
    return go_to(".adjustments", league_id=league_id)


def scoring_in(form: Form) -> dict[str, Any]:
    return {
        "points": form.get("points", "linear"),
        "ties": form.get("ties", "split"),
        "draw_points": number(form["draw_points"]) if "draw_points" in form else None,
        "best": form.get("best"),
        "tiebreak": list(dict.fromkeys(form.getlist("tiebreak"))),
        "rating": form.get("rating"),
    }


def _settings() -> dict[str, Any]:
    form = submitted()
    plain = {name: form.get(name) for name in ("name", "starts", "ends")}
    chosen = {"games": names_in(form, "games"), "published": "published" in form}
    own = {"rank_by": form.get("rank_by", "total"), "min_played": form.get("min_played", 0)}
    preset = PRESETS.get(form.get("preset", ""))
    scoring = scoring_in(form) | (preset.settings if preset else own)
    scoring["active_days"] = form.get("active_days")
    return plain | chosen | {"scoring": scoring, "all_imports": "all_imports" in form}
