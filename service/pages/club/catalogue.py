"""The club's catalogue. Each game draws and reads its own part."""

from collections import defaultdict
from typing import Any

from flask import render_template, request
from werkzeug import Response

from events.refusals import Malformed
from service.application.club import catalogue
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, go_to, perform, submitted
from service.pages.games import PAGES

routes = Pages("catalogue", __name__)


@routes.get("/catalogue", offers=catalogue.add)
def listing() -> str:
    return render_template("club/catalogue.html", catalogue=catalogue.listing(caller()))


@routes.post("/catalogue", offers=catalogue.add)
def change() -> Response:
    if "remove" in (form := submitted()):
        catalogue.remove(caller(), form.get("kind", ""), form["remove"])
    else:
        perform(catalogue.add, **_parts(form))
    return go_to(".listing")


@routes.get("/catalogue/<part>/<path:name>", offers=catalogue.card)
def card_form(part: str, name: str) -> str:
    found = catalogue.card(caller(), part, name)
    alike = defaultdict(list)
    for one in found["matches"]:
        alike[repr(one["face"])].append(one)
    [pages] = (one for one in PAGES if one.game.catalogue and one.game.catalogue.plural == part)
    return render_template("club/card.html", pages=pages, face=found["face"], alike=alike.values())


@routes.post("/catalogue/<part>/<path:name>", offers=catalogue.edit)
def edit(part: str, name: str) -> Response:
    if "correct" in (form := submitted()):
        if "match" not in form:
            raise Malformed("Tick the matches to correct.")
        card = perform(catalogue.correct, part, name, matches=form.getlist("match"))
    else:
        face = next(iter(_parts(form).get(part, ())), None)
        card = perform(catalogue.edit, part, name, face=face)
    if card["matches"]:
        return go_to(".card_form", part=part, name=name)
    return go_to(".listing")


@routes.post("/matches/<match_id>/cards", offers=catalogue.add_at_the_table)
def add_at_the_table(match_id: str) -> dict[str, Any]:
    if not (added := perform(catalogue.add_at_the_table, match_id, **_parts(submitted()))):
        raise Malformed("This is missing or not valid. Check it.")
    return added[0]


def _parts(form: Form) -> dict[str, Any]:
    # Each game's form names the game in its address, so no other game reads its fields.
    own = (pages for pages in PAGES if request.args.get("game") in (None, pages.game.name))
    return {p.game.catalogue.plural: p.catalogue_items(form) for p in own if p.game.catalogue}
