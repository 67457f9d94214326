"""Replaying a stored match, and auditing a dropped file."""

from functools import partial
from urllib.parse import parse_qsl

from flask import render_template, request
from werkzeug import Response

from events.club.deals import verdict_on
from events.ledger.notes import NotProved
from events.ledger.verify import claims_to_be_a_bundle
from events.match.report import Report
from events.refusals import Malformed
from service.application.audit import ledger
from service.application.club import games
from service.application.dealt import tables
from service.application.matches import match_queries, matches
from service.application.tournaments import tournaments
from service.auth.visitors import caller
from service.pages.forms import Pages, go_to, submitted
from service.pages.matches import exhibits
from service.pages.matches.match_lists import searched
from service.pages.matches.match_view import MatchView, rows
from service.web.bodies import LARGEST_IMPORT

routes = Pages("replay", __name__)
routes.add_app_template_global(rows, "scoreboard_rows")


@routes.get("/matches", offers=match_queries.listing)
def every_match() -> str:
    find = partial(match_queries.listing, caller())
    return searched(find, games=games.listing(caller()), league=None)


@routes.get("/matches/<match_id>")
def match(match_id: str) -> str:
    view = _view(match_id)
    reviews = [*view.report.rulings, *(case.number for case in view.report.disputes)]
    recorded = match_queries.events(caller(), match_id, min(reviews) - 1) if reviews else []
    return render_template(
        "matches/replay.html",
        record=caller().readable_match(match_id),
        view=view,
        frame=view.frame(request.args.get("at", view.count, type=int)),
        confirmed=match_queries.confirmed(caller(), match_id, view.match),
        where=tournaments.whereabouts(caller(), match_id),
        seal=ledger.match_seal(caller(), match_id) if view.match.replay.table.ended else None,
        setting=match_queries.setting(caller(), match_id, view.report),
        being_dealt=tables.is_being_dealt(caller(), match_id),
        recorded={event["number"]: event for event in recorded},
        shown=exhibits.shown(match_id),
    )


@routes.get("/matches/<match_id>/frame")
def frame(match_id: str) -> str:
    record, view = caller().readable_match(match_id), _view(match_id)
    shown = view.frame(request.args.get("at", view.count, type=int))
    setting = match_queries.setting(caller(), match_id, view.report)
    return render_template(
        "matches/frame.html", record=record, view=view, frame=shown, setting=setting
    )


def _view(match_id: str) -> MatchView:
    stored = match_queries.replay(caller(), match_id)
    return MatchView(Report(stored), ruled=request.args.get("view") != "recorded")


@routes.post("/matches/<match_id>/publish", offers=matches.publish)
def publish(match_id: str) -> Response:
    matches.publish(caller(), match_id, "published" in submitted())
    return go_to(".match", match_id=match_id)


@routes.get("/audit")
def audit_form() -> str:
    return render_template("matches/audit.html")


@routes.post("/audit")
def audit() -> str:
    request.max_content_length = LARGEST_IMPORT
    if not (file := request.files.get("file")):
        raise Malformed("Send one file.")
    if claims_to_be_a_bundle(data := file.read()):
        return _verified(data, file.filename)
    if b"{" not in data:
        raise Malformed(
            "This is neither a bundle nor a match log. "
            "A spreadsheet of results is imported on its league's page."
        )
    view = MatchView(match_queries.audit(caller(), data))
    return render_template(
        "matches/audit.html",
        view=view,
        frame=view.frame(view.count),
        name=file.filename,
        deal=verdict_on(view.match),
    )


def _verified(data: bytes, name: str | None) -> str:
    # The seal's field also takes all that the seal's QR code holds.
    form = submitted()
    scanned = dict(parse_qsl(form.get("seal", "").partition("#")[2]))
    seal = scanned.get("since") or form.get("seal")
    key, receipt = (form.get(field) or scanned.get(field) for field in ("key", "receipt"))
    try:
        account = ledger.check_a_bundle(caller(), data, seal, key, receipt)
    except NotProved as refusal:
        return render_template("matches/audit.html", not_verified=refusal.why, name=name)
    return render_template("matches/audit.html", account=account, name=name)
