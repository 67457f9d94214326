"""Planning a tournament, keeping its roster, and the forms of its desk."""

import re
from functools import partial
from itertools import zip_longest
from typing import Any

from flask import abort, render_template, request
from werkzeug import Response

from events.games import GAMES, game_called
from events.refusals import Malformed
from events.tournament.decisions import Change, Planned
from service.application.club import games
from service.application.tournaments import tournaments
from service.auth.visitors import caller
from service.importing.files.rosters import read_roster, read_typed_roster
from service.pages.forms import Form, Pages, given, go_to, number, perform, submitted, whole
from service.pages.games import pages_of
from service.pages.leagues.league_settings import TIE_BREAK_CHOICES, scoring_in
from service.pages.tournaments.tournaments import render

routes = Pages("tournament_forms", __name__)

_CHOICES = {"games": GAMES, "tie_breaks": TIE_BREAK_CHOICES}
_PLAIN = (
    "name",
    "detail",
    "table_size",
    "rounds",
    "seating",
    "cut",
    "round_minutes",
    "protest_minutes",
)


@routes.get("/tournaments/new", offers=tournaments.found)
def new_tournament() -> str:
    plan = Planned(league="", game=GAMES[0].name, cut=4, self_entry=True, byes=True, knockout=True)
    return render_template("tournaments/plan.html", view=None, plan=plan, **_CHOICES)


@routes.post("/tournaments", offers=tournaments.found)
def found() -> Response:
    return go_to(".roster", league_id=perform(tournaments.found, **_plan(submitted(), {})))


@routes.get("/tournaments/<league_id>/plan", offers=tournaments.change)
def plan(league_id: str) -> str:
    return render("plan", tournaments.own_view(caller(), league_id), **_CHOICES)


@routes.post("/tournaments/<league_id>/plan", offers=tournaments.change)
def change(league_id: str) -> Response:
    old, form = tournaments.own_view(caller(), league_id).tournament.plan, submitted()
    kept = old.options if form.get("game") == old.game else {}
    perform(tournaments.change, league_id, **_plan(form, kept))
    return go_to("tournament_pages.desk", league_id=league_id)


def _plan(form: Form, options: dict[str, Any]) -> dict[str, Any]:
    # `options` holds those that only the API can set.
    game = form.get("game") or form.get("other", "")
    usual = {} if "league_id" in (request.view_args or ()) else games.usual_options(caller(), game)
    return given(form, *_PLAIN) | {
        "game": game,
        "options": options | pages_of(game_called(game)).options_in(form) | usual,
        "published": "published" in form,
        "dealt": "dealt" in form,
        "self_entry": "self_entry" in form,
        "byes": form.get("odd") != "three",
        "knockout": (knockout := form.get("after") == "knockout"),
        "advance": form.get("advance", 0) if knockout else 0,
        "third_place": knockout and "third_place" in form,
        "starts": form.get("starts"),
        "scoring": scoring_in(form),
    }


@routes.get("/tournaments/<league_id>/people", offers=tournaments.enter)
def roster(league_id: str) -> str:
    others = tournaments.not_entered(caller(), league_id)
    return render("people", tournaments.own_view(caller(), league_id), others=others)


@routes.post("/tournaments/<league_id>/roster", offers=tournaments.enter)
def add_to_roster(league_id: str) -> Response:
    form, file = submitted(), request.files.get("file")
    names = [*form.getlist("players"), *read_typed_roster(form.get("names", ""))]
    names += read_roster(file.read()) if file else []
    if not names:
        raise Malformed("There are no names in this. Give one on each line.")
    tournaments.enter(
        caller(), league_id, names, Change.CHECK_IN if "here" in form else Change.ENTRY
    )
    return go_to(".roster", league_id=league_id)


@routes.post("/tournaments/<league_id>/own-entry", offers=tournaments.enter_oneself)
def enter_oneself(league_id: str) -> Response:
    perform(tournaments.enter_oneself, league_id, **given(submitted(), "change"))
    return go_to("home.home")


@routes.post("/matches/<match_id>/call", offers=tournaments.call)
def call(match_id: str) -> Response:
    tournaments.call(caller(), match_id, "waiting" in submitted())
    return go_to("scoring.score", match_id=caller().club().standing(match_id))


@routes.get("/tournaments/<league_id>/slip", offers=tournaments.names_on_a_slip)
def read_back(league_id: str) -> str:
    """Shows whom a slip's numbers will go to, while it is being typed."""
    table, *typed = _parts_of(request.args)
    round = request.args.get("round", type=int) or None
    if not (table.isdecimal() and len(table) < 5 and int(table)) or (round or 1) < 1:
        abort(404)
    names, is_mended = tournaments.names_on_a_slip(caller(), league_id, int(table), round)
    lines = list(zip_longest(names, typed[: len(names)], fillvalue=""))
    return render_template("tournaments/read_back.html", lines=lines, is_mended=is_mended)


def _parts_of(form: Form) -> list[str]:
    return re.split(r"[\s,+]+", form.get("line", "").strip())


def _slip(form: Form) -> dict[str, Any]:
    """Reads one typed line: the table's number, then a number or a dash for each seat."""
    if "correction" in form and not ("reason" in form and "round" in form):
        raise Malformed("A correction needs its round and a reason. Give both.")
    table, *seats = _parts_of(form)
    kind = "scores" if form.get("kind") == "scores" else "places"
    values = [
        None if text == "-" else number(text) if kind == "scores" else whole(text) for text in seats
    ]
    flags = {flag: flag in form for flag in ("signed", "correction")}
    return {"table": whole(table), kind: values} | flags | given(form, "round", "reason")


def _decide(name: str, league_id: str) -> tuple[str, int]:
    """Answers with nothing, and the page fetches its live parts again."""
    form, use_case = submitted(), tournaments.DECISIONS[name]
    typed: dict[str, Any] = given(form, *use_case.takes().fields) if use_case.takes else {}
    typed |= {"players": form.getlist("players")} if "players" in typed else {}
    perform(use_case, league_id, **(_slip(form) if name == "result" else typed))
    return "", 204


for _name, _decision in tournaments.DECISIONS.items():
    _route = routes.post(f"/tournaments/<league_id>/{_name}", endpoint=_name, offers=_decision)
    _route(partial(_decide, _name))
