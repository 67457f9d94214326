"""Importing a results file into a league, with a preview."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from events.match.errors import Malformed
from events.messages import say
from service.application import imports, leagues
from service.application.imports import ImportQuery
from service.auth.visitors import caller
from service.importing.account import account
from service.importing.files import headers, limits
from service.importing.files.reader import read_despite_problems
from service.importing.plan import ImportRequest
from service.pages.forms import given, go_to, load, offers, submitted, words

routes = Blueprint("import_pages", __name__)


@routes.get("/leagues/<league_id>/import")
@offers(imports.store)
def import_form(league_id: str) -> str:
    league = leagues.own(caller(), league_id).settings
    earlier = [one for one in imports.listing(caller()) if one["league"] == league_id]
    return render_template("import.html", league=league, earlier=earlier, roles=headers.ROLES)


@routes.post("/leagues/<league_id>/import")
@offers(imports.store)
def import_file(league_id: str) -> str | Response:
    request.max_content_length = limits.FILE_BYTES + 64 * 1024
    form, league = submitted(), leagues.own(caller(), league_id)
    if not (file := request.files.get("file")):
        raise Malformed(say("Send one file."))
    lists = {"sheet": list(words(form, "sheet")), "player": form.getlist("player")}
    flags = load(schema := ImportQuery(), given(form, *schema.fields) | lists)
    reading = read_despite_problems(file.read(), imports.options(caller(), league.id, flags))
    name = "".join(filter(str.isprintable, file.filename or ""))[:100]
    wanted = ImportRequest(name, [reading], league.id, dict(flags["player"]))
    if "commit" in form:
        imports.store(caller(), wanted)
        return go_to("league_pages.league", league_id=league.id)
    plan = imports.dry_run(caller(), wanted)
    return render_template("import_preview.html", told=account(plan), plan=plan)


@routes.post("/leagues/<league_id>/imports/<import_id>/withdraw")
@offers(imports.withdraw)
def withdraw(league_id: str, import_id: str) -> Response:
    imports.withdraw(caller(), import_id)
    return go_to(".import_form", league_id=league_id)
