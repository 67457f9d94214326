"""A league, a tournament or a circuit as a few files that any host can serve."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import render_template, send_file
from werkzeug import Response

from events.club.roles import Role
from events.formats.tables import as_people_read_it
from service.application.audit import bundles
from service.application.club import club
from service.application.leagues import seasons, standings, websites
from service.application.matches import match_queries
from service.auth.visitors import caller
from service.importing.exports import standings_export
from service.pages.audit.record_file import of_the_league, page_with
from service.pages.audit.summary import unresolved
from service.pages.forms import Pages, go_to, submitted
from service.pages.installation.backups import in_private
from service.pages.leagues.reviews import prizes_of
from service.web.language import LANGUAGES, language, speaking

routes = Pages("static_site", __name__)

_FILES = Path(__file__).parents[1] / "static"
_MOST_MATCHES = 2_000


@routes.get("/leagues/<league_id>/site", offers=match_queries.in_a_bundle)
def explain(league_id: str) -> str:
    heading = standings.heading(caller(), league_id)
    organises = caller().has_role_in(heading["record"].club_id, Role.ORGANISER)
    return render_template(
        "leagues/site/explain.html",
        organises=organises,
        kept=websites.kept(caller()).get(league_id) if organises else None,
        may_choose=websites.may_choose_folders(caller()),
        zone=club.zone(caller()),
        **heading,
    )


@routes.post("/leagues/<league_id>/site", offers=websites.keep)
@in_private
def choose_a_folder(league_id: str) -> Response:
    if "stop" in (form := submitted()):
        websites.stop(caller(), league_id)
    else:
        website = websites.keep(caller(), league_id, form.get("folder", ""), language())
        websites.write(caller().tablelog, website, lambda *_: files_of(league_id))
    return go_to(".explain", league_id=league_id)


@routes.get("/leagues/<league_id>/site.zip", offers=match_queries.in_a_bundle)
def download(league_id: str) -> Response:
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as site:
        for name, content in files_of(league_id).items():
            site.writestr(name, content)
    export = standings.labelled(caller(), league_id, standings_export([]))
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=export.file_name("zip", "site"))


def files_of(league_id: str) -> dict[str, bytes]:
    """Makes a site with what its audience may read, and a front page in the reader's language."""
    audience = caller().as_its_audience(league_id)
    table, heading = standings.table(audience, league_id), standings.heading(audience, league_id)
    rows, bundle = as_people_read_it(table["standings"]), bundles.of_a_league(caller(), league_id)
    pages = {code: "index.html" if code == language() else f"{code}.html" for code in LANGUAGES}
    shown = heading | {
        "rows": rows,
        "stage": table.get("stage"),
        "matches": match_queries.in_a_bundle(caller(), league_id, bundle, _MOST_MATCHES),
        "count": len(bundle.matches),
        "seal": bundles.seal_of(bundle),
        "pages": pages,
    }
    files = {name: (_FILES / name).read_bytes() for name in ("site.css", "icon.svg")}
    has_ended = heading["kind"] == "league" and heading["ended"]
    awards = seasons.review(audience, league_id).awards if has_ended else []
    for code, name in pages.items():
        with speaking(code):
            shown["prizes"] = prizes_of(awards, rows)
            shown["unresolved"] = unresolved(audience, league_id)
            files[name] = render_template("leagues/site/index.html", **shown).encode()
    record = page_with(bundle, **of_the_league(league_id))
    return files | {"record.html": record, "bundle.json": bundle.content}
