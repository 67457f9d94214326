"""Importing a results file into a league, with a preview."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from events.match.errors import Malformed
from events.messages import say
from events.store import books, imports, leagues
from events.store.roles import Role
from service import access
from service.api.imports import ImportQuery
from service.context import tablelog
from service.files import headers, limits
from service.files.model import Options
from service.files.reader import read_despite_problems
from service.importing.account import account
from service.importing.importer import options_for, plan_import, run_import
from service.importing.plan import Request
from service.pages.event_forms import words
from service.pages.forms import go_to, load, submitted

routes = Blueprint("import_pages", __name__)


@routes.get("/leagues/<league_id>/import")
@access.needs(Role.ORGANISER)
def import_form(league_id: str) -> str:
    with tablelog().database.reading() as connection:
        book = books.read(connection, access.holder().club_id)
    league = leagues.get(book, league_id).settings
    return render_template("import.html", league=league, book=book, roles=headers.ROLES)


@routes.post("/leagues/<league_id>/import")
@access.needs(Role.ORGANISER)
def import_file(league_id: str) -> str | Response:
    request.max_content_length = limits.FILE_BYTES + 64 * 1024
    wired, recorder, form = tablelog(), access.holder().recorder, submitted()
    with wired.database.reading() as connection:
        leagues.get(books.read(connection, recorder.club_id), league_id)
    if not (file := request.files.get("file")):
        raise Malformed(say("Send one file."))
    schema = ImportQuery()
    given = {name: value for name, value in form.items() if name in schema.fields}
    flags = load(
        schema, given | {"sheet": list(words(form, "sheet")), "player": form.getlist("player")}
    )
    options = options_for(wired, recorder.club_id, league_id, Options.from_flags(flags))
    reading = read_despite_problems(file.read(), options)
    name = "".join(filter(str.isprintable, file.filename or ""))[:100]
    wanted = Request(name, [reading], league_id, dict(flags["player"]))
    if "commit" in form:
        run_import(wired, recorder, wanted)
        return go_to("league_pages.league", league_id=league_id)
    plan = plan_import(wired, recorder.club_id, wanted)
    return render_template("import_preview.html", told=account(plan), plan=plan)


@routes.post("/leagues/<league_id>/imports/<import_id>/withdraw")
@access.needs(Role.ORGANISER)
def withdraw(league_id: str, import_id: str) -> Response:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        imports.withdraw(desk, import_id)
    return go_to(".import_form", league_id=league_id)
