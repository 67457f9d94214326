"""The club's catalogue. Each game draws and reads its own part."""

import io
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from flask import abort, render_template, request, send_file
from werkzeug import Response

from events.messages import Json
from events.refusals import Conflict, Malformed
from service.application.club import catalogue
from service.auth.visitors import caller
from service.importing.files.model import BadFile
from service.pages.forms import Form, Pages, go_to, perform, submitted
from service.pages.game_pages import GamePages
from service.pages.games import PAGES
from service.pages.matches import doubts

routes = Pages("catalogue", __name__)


@routes.get("/catalogue", offers=catalogue.add)
def listing() -> str:
    return render_template("club/catalogue.html", catalogue=catalogue.listing(caller()))


@routes.post("/catalogue", offers=catalogue.add)
def change() -> Response:
    if "remove" in (form := submitted()):
        catalogue.remove(caller(), form.get("kind", ""), form["remove"])
    else:
        perform(catalogue.add, **_unless_in_doubt(form, _parts(form), catalogue.listing(caller())))
    # The next card is often like the last, so its form stays as it is.
    return Response(status=204) if "stay" in form else go_to(".listing")


@routes.post("/catalogue/<part>", offers=catalogue.add)
def add_a_list(part: str) -> Response:
    form, file, held = submitted(), request.files.get("file"), catalogue.listing(caller())
    if not (read := _pages_of(part).listed_items):
        abort(404)
    if file and "list" in form:
        raise Malformed("Give a list or a file, and not both.")
    try:
        new = read(file.read() if file else form.get("list", "").encode("utf-8-sig"), held[part])
    except BadFile as bad:
        raise Malformed(bad.problems[0].message) from None
    if not new:
        raise Conflict("The club has all of these cards already, so none was added.")
    perform(catalogue.add, **_unless_in_doubt(form, {part: new}, held))
    return go_to(".listing")


@routes.get("/catalogue/<part>", offers=catalogue.add)
def download(part: str) -> Response:
    if not (export := _pages_of(part).catalogue_export):
        abort(404)
    table = export(catalogue.listing(caller())[part])
    data = io.BytesIO(table.write("csv"))
    return send_file(data, "text/csv", as_attachment=True, download_name=table.file_name("csv"))


def _pages_of(part: str) -> GamePages:
    own = (one for one in PAGES if one.game.catalogue and one.game.catalogue.plural == part)
    return next(own, None) or abort(404)


def _unless_in_doubt(
    form: Form, parts: dict[str, Any], held: Mapping[str, Collection[Json]]
) -> dict[str, Any]:
    for part, new in parts.items():
        doubts.ask_first(form, _pages_of(part).catalogue_doubts(new, held.get(part, ())))
    return parts


@routes.get("/catalogue/<part>/<path:name>", offers=catalogue.card)
def card_form(part: str, name: str) -> str:
    found = catalogue.card(caller(), part, name)
    alike = defaultdict(list)
    for one in found["matches"]:
        alike[repr(one["face"])].append(one)
    pages = _pages_of(part)
    return render_template("club/card.html", pages=pages, face=found["face"], alike=alike.values())


@routes.post("/catalogue/<part>/<path:name>", offers=catalogue.edit)
def edit(part: str, name: str) -> Response:
    if "correct" in (form := submitted()):
        if "match" not in form:
            raise Malformed("Tick the matches to correct.")
        card = perform(catalogue.correct, part, name, matches=form.getlist("match"))
    else:
        face = next(iter(_parts(form).get(part, ())), None)
        _unless_in_doubt(form, {part: [face] if face else []}, catalogue.listing(caller()))
        card = perform(catalogue.edit, part, name, face=face)
    if card["matches"]:
        return go_to(".card_form", part=part, name=name)
    return go_to(".listing")


@routes.post("/matches/<match_id>/cards", offers=catalogue.add_at_the_table)
def add_at_the_table(match_id: str) -> dict[str, Any]:
    form, games = submitted(), (pages.game for pages in PAGES)
    held = {
        game.catalogue.plural: catalogue.for_a_match(caller(), match_id, game).values()
        for game in games
        if game.catalogue
    }
    parts = _unless_in_doubt(form, _parts(form), held)
    if not (added := perform(catalogue.add_at_the_table, match_id, **parts)):
        raise Malformed("This is missing or not valid. Check it.")
    return added[0]


def _parts(form: Form) -> dict[str, Any]:
    # Each game's form names the game in its address, so no other game reads its fields.
    own = (pages for pages in PAGES if request.args.get("game") in (None, pages.game.name))
    return {p.game.catalogue.plural: p.catalogue_items(form) for p in own if p.game.catalogue}
