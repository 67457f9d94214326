"""One HTML file that holds a match, a season or a tournament, with its proof and its own check."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from flask import render_template, send_file
from markupsafe import Markup
from werkzeug import Response

from events.ledger.departures import MOVE_RESULTS
from events.match.report import Report
from service.application.audit import bundles, ledger
from service.application.audit.bundles import BundleFile
from service.application.audit.timeline import EntryKind
from service.application.leagues import past, standings
from service.application.matches import evidence, match_queries
from service.application.tournaments import tournaments
from service.auth.access import Caller
from service.auth.visitors import caller
from service.pages.audit.history import particulars_for
from service.pages.audit.summary import everything_in, unresolved
from service.pages.forms import Pages
from service.pages.games import PAGES
from service.pages.matches.match_view import Frame, MatchView

routes = Pages("record_file", __name__)

_MOST_FRAMES, _AROUND_A_DISPUTE = 600, 6
_STATIC = files("service.pages") / "static"


class Replayed(NamedTuple):
    id: str
    view: MatchView
    frames: Sequence[Frame]
    recorded: Mapping[int, object]
    setting: match_queries.Setting
    statements: Sequence[object]


@routes.get("/matches/<match_id>/record.html")
def of_a_match(match_id: str) -> Response:
    bundle, [own] = bundles.of_a_match(caller(), match_id), _replays(caller(), [match_id])
    title = ", ".join(map(str, own.view.match.roster.players))
    return _file(bundle, title=title, seal=ledger.match_seal(caller(), match_id), replays=[own])


@routes.get("/leagues/<league_id>/record.html")
def of_a_league(league_id: str) -> Response:
    return _file(bundles.of_a_league(caller(), league_id), **of_the_league(league_id))


def of_the_league(league_id: str) -> dict[str, object]:
    """Gathers no more than the league's audience may read, because the file is passed on."""
    reader = caller().as_its_audience(league_id)
    heading, told = standings.heading(reader, league_id), everything_in(reader, league_id)
    disputed = {one["match"]: None for one in told["entries"] if one["kind"] is EntryKind.DISPUTE}
    cut = [one for one in past.milestones(reader, league_id) if one.is_the_cut]
    return {
        **heading,
        "title": heading["league"].name,
        "seal": ledger.league_seal(caller(), league_id),
        "zone": reader.club(heading["record"].club_id).zone,
        "table": standings.table(reader, league_id),
        "view": tournaments.view(reader, league_id) if heading["is_a_tournament"] else None,
        "at_the_cut": past.compared(reader, league_id, cut[0].position) if cut else None,
        "entries": told["entries"],
        "withheld": told["withheld"],
        "particulars": particulars_for(reader),
        "unresolved": unresolved(reader, league_id),
        "replays": list(_replays(reader, list(filter(None, disputed)))),
    }


def _replays(reader: Caller, match_ids: Sequence[str]) -> Iterator[Replayed]:
    """Draws every event's table while there is room, and else those around each dispute."""
    for id in match_ids:
        view = MatchView(Report(match_queries.replay(reader, id)))
        numbers: Sequence[int] = range(1, view.count + 1)
        if view.count * len(match_ids) > _MOST_FRAMES:
            marks = {*view.disputed, view.count}
            numbers = [n for n in numbers if any(abs(n - at) <= _AROUND_A_DISPUTE for at in marks)]
        recorded = {event["number"]: event for event in match_queries.events(reader, id)}
        setting = match_queries.setting(reader, id, view.report)
        frames, said = list(map(view.frame, numbers)), evidence.statements(reader, id)
        yield Replayed(id, view, frames, recorded, setting, said)


def page_with(bundle: BundleFile, **shown: object) -> bytes:
    sheets = [_STATIC / name for name in ("site.css", "table.css", "tournament.css", "stories.css")]
    sheets += (files(one.package) / "static/table.css" for one in PAGES if one.package)
    scripts = (_STATIC / name for name in ("proof-maths.js", "proof.js", "record-file.js"))
    script = "\n".join(one.read_text("utf-8") for one in scripts)
    page = render_template(
        "audit/record_file.html",
        styles=Markup("\n".join(one.read_text("utf-8") for one in sheets if one.is_file())),
        script=Markup(re.sub(r"(?m)^import .*$", "", script)),
        # Only a string can hold this sign, and escaped it cannot end the element.
        bundle=Markup(bundle.content.decode().replace("<", "\\u003c")),
        move_results=MOVE_RESULTS,
        **shown,
    )
    return page.encode()


def _file(bundle: BundleFile, **shown: object) -> Response:
    page, name = io.BytesIO(page_with(bundle, **shown)), bundle.name.replace(".json", ".html")
    return send_file(page, as_attachment=True, download_name=name)
