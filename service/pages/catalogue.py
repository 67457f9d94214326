"""The club's catalogue of cards and shapes."""

from typing import Any

from flask import Blueprint, render_template
from werkzeug import Response

from events.games.speedy_pickers.tiles import Category
from events.simulator.invented_cards import AUCTIONS, DEALS
from events.store import catalogue
from events.store.roles import Role
from service import access
from service.context import tablelog
from service.pages.event_forms import words
from service.pages.forms import Form, go_to, submitted, whole

routes = Blueprint("catalogue", __name__)


@routes.get("/catalogue")
@access.needs(Role.SCORER)
def listing() -> str:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        cards, shapes = catalogue.cards(connection, club_id), catalogue.shapes(connection, club_id)
    return render_template("catalogue.html", cards=cards, shapes=shapes)


@routes.post("/catalogue")
@access.needs(Role.SCORER)
def change() -> Response:
    form, club_id = submitted(), access.holder().club_id
    with tablelog().database.writing() as connection:
        if "remove" in form:
            catalogue.remove(connection, club_id, form.get("kind", ""), form["remove"])
        elif "invented" in form:
            for face in DEALS + AUCTIONS:
                catalogue.add_card(connection, club_id, face | {"id": f"invented-{face['id']}"})
        elif "kind" in form:
            catalogue.add_card(connection, club_id, _face(form))
        for name in words(form, "shapes"):
            catalogue.add_shape(connection, club_id, name)
    return go_to(".listing")


@routes.post("/matches/<match_id>/cards")
@access.needs(Role.SCORER)
def add_at_the_table(match_id: str) -> dict[str, Any]:
    """A card can turn up that nobody has typed yet, also on a phone with only a table's link."""
    club_id = access.own_match(match_id).club_id
    with tablelog().database.writing() as connection:
        return catalogue.add_card(connection, club_id, _face(submitted()))


def _face(form: Form) -> dict[str, Any]:
    kind = form.get("kind")
    face: dict[str, Any] = {"id": form.get("card"), "kind": kind, "pays": whole(form.get("pays"))}
    if kind == "auction":
        face["bonus"] = _bonus(form)
    else:
        counts = {c: min(whole(form.get(f"needs.{c}", "0")), 9) for c in Category}
        face["needs"] = [str(category) for category, n in counts.items() for _ in range(n)]
        face["collector"] = form.get("collector")
        face["power"] = form.get("power") if kind == "online" else None
    return _given(face)


def _bonus(form: Form) -> dict[str, Any]:
    kind = form.get("bonus", "")
    bonus = {
        "kind": kind,
        "amount": whole(form["amount"])
        if "amount" in form
        else 20
        if kind == "collector"
        else None,
        "collector": form.get("collector") if "collector" in kind else None,
        "category": form.get("one") if kind == "single" else None,
        "categories": [form.get("one"), form.get("other")] if kind == "pair" else None,
    }
    return _given(bonus)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
