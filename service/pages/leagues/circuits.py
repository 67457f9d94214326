"""Founding a circuit, and choosing its stages. A league's pages show its table."""

from typing import Any

from flask import render_template
from werkzeug import Response

from service.application.leagues import circuits, leagues
from service.application.leagues.circuits import CircuitWithStagesJson
from service.auth.visitors import caller
from service.pages.forms import Pages, go_to, number, perform, submitted

routes = Pages("circuit_pages", __name__)


def _form(circuit: CircuitWithStagesJson | None) -> str:
    every = (one for put_away in (False, True) for one in leagues.listing(caller(), None, put_away))
    weights = {stage["league"]: stage["weight"] for stage in circuit["stages"]} if circuit else {}
    offered = [
        one
        for one in every
        if one["kind"] != "circuit" and (one["id"] in weights or not one["archived"])
    ]
    return render_template(
        "leagues/circuit.html",
        circuit=circuit,
        offered=offered,
        weights=weights,
        usual=circuits.USUAL_POINTS,
    )


def _settings() -> dict[str, Any]:
    form = submitted()
    stages = form.getlist("stage")
    return {
        "name": form.get("name"),
        "stages": [
            {"league": id, "weight": number(form.get(f"weight.{id}", "1"))} for id in stages
        ],
        "scoring": {"points": form.get("points", "linear"), "best": form.get("best")},
        "published": "published" in form,
    }


@routes.get("/circuits/new", offers=circuits.found)
def new_circuit() -> str:
    return _form(None)


@routes.post("/circuits", offers=circuits.found)
def found() -> Response:
    return go_to("league_pages.league", league_id=perform(circuits.found, **_settings()))


@routes.get("/circuits/<league_id>/settings", offers=circuits.change)
def settings(league_id: str) -> str:
    leagues.own(caller(), league_id)
    return _form(circuits.settings(caller(), league_id))


@routes.post("/circuits/<league_id>/settings", offers=circuits.change)
def change(league_id: str) -> Response:
    perform(circuits.change, league_id, **_settings())
    return go_to("league_pages.league", league_id=league_id)
