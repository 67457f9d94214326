"""A league, a tournament or a circuit as a few files that any host can serve."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response, render_template, send_file

from events.formats.tables import as_people_read_it
from service.application.audit import bundles
from service.application.leagues import standings
from service.application.matches import match_queries
from service.auth.visitors import caller
from service.importing.exports import standings_export
from service.pages.audit.record_file import of_the_league, page_with
from service.pages.audit.summary import unresolved
from service.pages.forms import Pages
from service.web.language import LANGUAGES, language, speaking

routes = Pages("static_site", __name__)

_FILES = Path(__file__).parents[1] / "static"
_MOST_MATCHES = 2_000


@routes.get("/leagues/<league_id>/site", offers=match_queries.in_a_bundle)
def explain(league_id: str) -> str:
    return render_template("leagues/site/explain.html", **standings.heading(caller(), league_id))


@routes.get("/leagues/<league_id>/site.zip", offers=match_queries.in_a_bundle)
def download(league_id: str) -> Response:
    """Sends a site with what its audience may read, and a front page in the reader's language."""
    audience = caller().as_its_audience(league_id)
    table, heading = standings.table(audience, league_id), standings.heading(audience, league_id)
    bundle = bundles.of_a_league(caller(), league_id)
    pages = {code: "index.html" if code == language() else f"{code}.html" for code in LANGUAGES}
    shown = heading | {
        "rows": as_people_read_it(table["standings"]),
        "stage": table.get("stage"),
        "matches": match_queries.in_a_bundle(caller(), league_id, bundle, _MOST_MATCHES),
        "count": len(bundle.matches),
        "seal": bundle.seal,
        "pages": pages,
    }
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as site:
        for code, name in pages.items():
            with speaking(code):
                shown["unresolved"] = unresolved(audience, league_id)
                site.writestr(name, render_template("leagues/site/index.html", **shown))
        site.writestr("record.html", page_with(bundle, **of_the_league(league_id)))
        site.writestr("bundle.json", bundle.content)
        for name in ("site.css", "icon.svg"):
            site.write(_FILES / name, name)
    export = standings.labelled(caller(), league_id, standings_export([]))
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=export.file_name("zip", "site"))
