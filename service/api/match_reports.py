"""What a match comes to: replayed on request, or as the workers projected it."""

from typing import Any

from flask import request
from marshmallow import Schema

from events.formats.lines import split
from events.formats.reports import write_report
from events.match.report import Report
from events.store import matches
from events.store.roles import Role
from projections import previews
from projections.bonuses import BONUSES
from projections.failures import has_failed
from projections.projection import Projection, Row
from projections.rulings import RULINGS
from projections.scoreboards import SCOREBOARDS
from service import access
from service.api.blueprint import Blueprint
from service.api.report_schemas import (
    BonusesSchema,
    PreviewSchema,
    ReportSchema,
    RulingsSchema,
    ScoreboardSchema,
)
from service.api.schemas import events_body, whole
from service.context import tablelog

routes = Blueprint("reports", "Replays, scoreboards, bonuses and rulings")


class ReplayQuery(Schema):
    at = whole(1, about="Replay only this many events")


class WaitQuery(Schema):
    wait_for = whole(about="Wait up to five seconds for `as_of` to reach this", load_default=0)


@routes.route("/matches/<match_id>/replay")
@routes.open_if_published(access.readable_match)
@routes.query(ReplayQuery)
@routes.response(200, ReportSchema)
def replay(match_id: str, at: int | None = None) -> dict[str, Any]:
    """Replay the match, as `tablelog audit --json` does"""
    with tablelog().database.reading() as connection:
        match = matches.load(connection, match_id, at)
    return write_report(Report(match))


@routes.route("/matches/<match_id>/scoreboard")
@routes.open_if_published(access.readable_match)
@routes.query(WaitQuery)
@routes.response(200, ScoreboardSchema)
def get_scoreboard(match_id: str, wait_for: int) -> Row:
    """Read the scoreboard"""
    return _projected(SCOREBOARDS, match_id, wait_for)


@routes.route("/matches/<match_id>/bonuses")
@routes.open_if_published(access.readable_match)
@routes.query(WaitQuery)
@routes.response(200, BonusesSchema)
def get_bonuses(match_id: str, wait_for: int) -> Row:
    """Read each auction bonus, with the tiles and cards that earned it"""
    return _projected(BONUSES, match_id, wait_for)


@routes.route("/matches/<match_id>/rulings")
@routes.open_if_published(access.readable_match)
@routes.query(WaitQuery)
@routes.response(200, RulingsSchema)
def get_rulings(match_id: str, wait_for: int) -> Row:
    """Read the findings and disputes, with each draft and ruling"""
    return _projected(RULINGS, match_id, wait_for)


@routes.route("/matches/<match_id>/preview", methods=["POST"])
@routes.needs(Role.REFEREE)
@routes.response(200, PreviewSchema)
@routes.doc(requestBody=events_body("Event"))
def preview(match_id: str) -> Row:
    """See what a ruling would change, in the match and in its leagues. Nothing is stored"""
    record, lines = access.own_match(match_id), split(request.get_data())
    tablelog().caught_up(record.club_id)
    with tablelog().database.reading() as connection:
        return previews.preview(connection, record, lines)


def _projected(projection: Projection, match_id: str, wait_for: int) -> Row:
    def read() -> Row:
        with tablelog().database.reading() as connection:
            [row] = projection.read(connection, match_id) or [{"as_of": 0}]
            return row | {"failed": True} if has_failed(connection, match_id) else row

    return tablelog().changes.wait_for(match_id, read, lambda row: row["as_of"] >= wait_for)
