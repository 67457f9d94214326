"""What a match comes to: replayed on request, or as the workers projected it."""

from flask import request
from marshmallow import Schema

from events.formats.lines import split
from events.formats.reports import affordable_trials, write_report
from events.match.report import Report
from events.messages import Json
from service.api.blueprint import Blueprint
from service.api.report_schemas import (
    BonusesSchema,
    PreviewSchema,
    ReportSchema,
    RulingsSchema,
    ScoreboardSchema,
)
from service.api.schemas import events_body
from service.application import match_queries
from service.application.fields import whole
from service.auth.visitors import caller

routes = Blueprint("reports", "Replays, scoreboards, bonuses and rulings")


class ReplayQuery(Schema):
    at = whole(1, about="Replay only this many events")
    dispute = whole(
        1, about="Draft this dispute in full, in a match with too many to draft them all"
    )


class WaitQuery(Schema):
    wait_for = whole(about="Wait up to five seconds for `as_of` to reach this", load_default=0)


@routes.route("/matches/<match_id>/replay")
@routes.offers(match_queries.replay)
@routes.query(ReplayQuery)
@routes.response(200, ReportSchema)
def replay(match_id: str, at: int | None = None, dispute: int | None = None) -> Json:
    """Replay the match, as `tablelog audit --json` does"""
    report = Report(match_queries.replay(caller(), match_id, at))
    return write_report(report, affordable_trials(report), dispute)


@routes.route("/matches/<match_id>/scoreboard")
@routes.offers(match_queries.scoreboard)
@routes.query(WaitQuery)
@routes.response(200, ScoreboardSchema)
def get_scoreboard(match_id: str, wait_for: int) -> Json:
    """Read the scoreboard"""
    return match_queries.scoreboard(caller(), match_id, wait_for)


@routes.route("/matches/<match_id>/bonuses")
@routes.offers(match_queries.bonuses)
@routes.query(WaitQuery)
@routes.response(200, BonusesSchema)
def get_bonuses(match_id: str, wait_for: int) -> Json:
    """Read each auction bonus, with the tiles and cards that earned it"""
    return match_queries.bonuses(caller(), match_id, wait_for)


@routes.route("/matches/<match_id>/rulings")
@routes.offers(match_queries.rulings)
@routes.query(WaitQuery)
@routes.response(200, RulingsSchema)
def get_rulings(match_id: str, wait_for: int) -> Json:
    """Read the findings and disputes, with each draft and ruling"""
    return match_queries.rulings(caller(), match_id, wait_for)


@routes.route("/matches/<match_id>/preview", methods=["POST"])
@routes.offers(match_queries.preview)
@routes.response(200, PreviewSchema)
@routes.doc(requestBody=events_body("Event"))
def preview(match_id: str) -> Json:
    """See what a ruling would change, in the match and in its leagues. Nothing is stored"""
    return match_queries.preview(caller(), match_id, split(request.get_data()))
