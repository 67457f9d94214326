"""Replaying a stored match, and auditing a dropped file."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from events.formats.logs import read_log
from events.match import limits
from events.match.errors import Malformed
from events.match.report import Report
from events.messages import say
from events.store import books, confirmations, leagues, matches
from events.store.roles import Role
from projections import match_list
from service import access, seals
from service.api.match_events import recorded_events
from service.context import tablelog
from service.pages.forms import go_to, submitted
from service.pages.match_view import MatchView, rows
from service.tournaments.views import whereabouts

routes = Blueprint("replay", __name__)
routes.add_app_template_global(rows, "scoreboard_rows")

_PAGE = 50


@routes.get("/matches")
@access.needs(Role.VIEWER)
def every_match() -> str:
    wanted = match_list.MatchFilter(before=min(request.args.get("before", 0, type=int), 2**53))
    with tablelog().database.reading() as connection:
        found = match_list.page(connection, access.holder().club_id, wanted, _PAGE + 1)
    return render_template("matches.html", matches=found[:_PAGE], more=len(found) > _PAGE)


@routes.get("/matches/<match_id>")
def match(match_id: str) -> str:
    record, view = access.readable_match(match_id), _view(match_id)
    reviews = [*view.report.rulings, *(case.number for case in view.report.disputes)]
    with tablelog().database.reading() as connection:
        confirmed = confirmations.standing(connection, match_id, view.match)
        recorded = recorded_events(connection, match_id, min(reviews) - 1) if reviews else []
        where = whereabouts(books.read(connection, record.club_id), match_id)
        # A match can be public while its tournament is not.
        public = where and where["id"] in leagues.published_by(connection, record.club_id)
    return render_template(
        "replay.html",
        record=record,
        view=view,
        frame=view.frame(request.args.get("at", view.count, type=int)),
        confirmed=confirmed,
        where=where if public or access.is_member(record.club_id, match_id=match_id) else None,
        seal=seals.seal(tablelog(), record.club_id, match_id)
        if view.match.replay.table.ended
        else None,
        recorded={event["number"]: event for event in recorded},
    )


@routes.get("/matches/<match_id>/frame")
def frame(match_id: str) -> str:
    record, view = access.readable_match(match_id), _view(match_id)
    shown = view.frame(request.args.get("at", view.count, type=int))
    return render_template("frame.html", record=record, view=view, frame=shown)


def _view(match_id: str) -> MatchView:
    with tablelog().database.reading() as connection:
        stored = matches.load(connection, match_id)
    return MatchView(Report(stored), ruled=request.args.get("view") != "recorded")


@routes.post("/matches/<match_id>/publish")
@access.needs(Role.ORGANISER)
def publish(match_id: str) -> Response:
    access.own_match(match_id)
    with tablelog().database.writing() as connection:
        matches.publish(connection, match_id, "published" in submitted())
    return go_to(".match", match_id=match_id)


@routes.get("/audit")
def audit_form() -> str:
    return render_template("audit.html")


@routes.post("/audit")
def audit() -> str:
    """Nothing is stored."""
    if not (file := request.files.get("file")):
        raise Malformed(say("Send one file."))
    view = MatchView(read_log(file.read(limits.FILE_BYTES + 1)).audit())
    return render_template(
        "audit.html", view=view, frame=view.frame(view.count), name=file.filename
    )
