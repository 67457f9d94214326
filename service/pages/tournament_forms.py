"""Planning a tournament, keeping its roster, and the forms of its desk."""

import re
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from events.games import GAMES, game_called
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.match.errors import Malformed
from events.messages import say
from events.store import players
from events.store.roles import Role
from events.store.tournaments import floor
from events.tournament.decisions import Change, Planned
from service import access
from service.api import tournaments as api
from service.context import tablelog
from service.files.rosters import read_roster
from service.pages.forms import Form, go_to, load, number, submitted, whole
from service.pages.league_settings import TIE_BREAK_CHOICES, scoring_in
from service.pages.tournaments import own_view, render
from service.tournaments.commands import COMMANDS, Command
from service.tournaments.schemas import PlanSchema

routes = Blueprint("tournament_forms", __name__)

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


@routes.get("/tournaments/new")
@access.needs(Role.ORGANISER)
def new_tournament() -> str:
    plan = Planned(league="", game=JUNGLE_SPEED.name, cut=4)
    return render_template("tournament/plan.html", view=None, plan=plan, **_CHOICES)


@routes.post("/tournaments")
@access.needs(Role.ORGANISER)
def found() -> Response:
    return go_to(".roster", league_id=api.found(**_plan(submitted(), {})))


@routes.get("/tournaments/<league_id>/plan")
@access.needs(Role.ORGANISER)
def plan(league_id: str) -> str:
    return render("plan", own_view(league_id), **_CHOICES)


@routes.post("/tournaments/<league_id>/plan")
@access.needs(Role.ORGANISER)
def change(league_id: str) -> Response:
    old, form = own_view(league_id).tournament.plan, submitted()
    api.change(league_id, **_plan(form, old.options if form.get("game") == old.game else {}))
    return go_to("tournament_pages.desk", league_id=league_id)


def _plan(form: Form, options: dict[str, Any]) -> dict[str, Any]:
    """`options` holds those that only the API can set."""
    game = form.get("game") or form.get("other", "")
    if game_called(game) is SPEEDY_PICKERS:
        own = {"mode": form.get("mode"), "seconds": whole(form.get("seconds", "90"))}
    elif game_called(game) is JUNGLE_SPEED:
        own = {"variant": form.get("variant"), "finish": form.get("finish")}
    else:
        own = {"lowest_wins": "lowest_wins" in form}
    given: dict[str, Any] = {name: form[name] for name in _PLAIN if name in form}
    given |= {"game": game, "options": options | own, "published": "published" in form}
    return load(PlanSchema(), given | {"scoring": scoring_in(form)})


@routes.get("/tournaments/<league_id>/people")
@access.needs(Role.ORGANISER)
def roster(league_id: str) -> str:
    view = own_view(league_id)
    taken = {*view.book.merged, *view.book.erased, *map(view.book.person, view.tournament.entry_of)}
    with tablelog().database.reading() as connection:
        everyone = players.latest_first(connection, view.record.club_id)
    return render("people", view, others=[one for one in everyone if one.id not in taken])


@routes.post("/tournaments/<league_id>/roster")
@access.needs(Role.ORGANISER)
def add_to_roster(league_id: str) -> Response:
    form, file = submitted(), request.files.get("file")
    lists = [form.get("names", "").encode(), file.read() if file else b""]
    names = [*form.getlist("players"), *(name for one in lists if one for name in read_roster(one))]
    if not names:
        raise Malformed(say("There are no names in this. Give one on each line."))
    api.enter(league_id, names, Change.CHECK_IN if "here" in form else Change.ENTRY)
    return go_to(".roster", league_id=league_id)


@routes.post("/matches/<match_id>/call")
@access.needs(Role.SCORER)
def call(match_id: str) -> Response:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        floor.call(desk, match_id, "waiting" in submitted())
    return go_to("scoring.score", match_id=match_id)


def _slip(form: Form) -> dict[str, Any]:
    """From one typed line: the table's number, then a number or a dash for each seat."""
    table, *seats = re.split(r"[\s,+]+", form.get("line", ""))
    values = [None if text == "-" else number(text) for text in seats]
    kind = "scores" if form.get("kind") == "scores" else "places"
    flags = {flag: flag in form for flag in ("signed", "correction")}
    round = {"round": form["round"]} if "round" in form else {}
    return {"table": whole(table), kind: values} | flags | round


def _offer(command: Command) -> None:
    """It answers with nothing, and the page fetches its live parts again."""

    @access.needs(command.role)
    def decide(league_id: str) -> tuple[str, int]:
        form, schema = submitted(), command.schema()
        given = {name: form[name] for name in schema.fields if name in form}
        lists = {"players": form.getlist("players")} if "players" in given else {}
        loaded = load(schema, _slip(form) if command.name == "result" else given | lists)
        command.run(tablelog(), access.holder().recorder, league_id, loaded)
        return "", 204

    routes.add_url_rule(
        f"/tournaments/<league_id>/{command.name}", command.name, decide, methods=["POST"]
    )


for _command in COMMANDS:
    _offer(_command)
