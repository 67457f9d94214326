"""What a league comes to: its standings, ratings and results."""

import io
from datetime import date
from functools import partial
from typing import Any

from flask import Response, send_file
from marshmallow import Schema, fields

from events.league.outcomes import StandingsForm
from service.api import shapes
from service.api.blueprint import Blueprint
from service.api.schemas import list_of, number
from service.api.shapes import shaped
from service.application import standings
from service.application.fields import NameField, day, one_of
from service.auth.visitors import caller
from service.http.language import LANGUAGES, in_language
from service.importing.files.exports import MEDIA_TYPES, TITLES, Export, standings_export

routes = Blueprint("standings", "A league's standings, ratings and results")

_DOWNLOADS = {
    kind: {"schema": {"type": "string"}} for kind in MEDIA_TYPES.values() if "json" not in kind
}


class WaitingQuery(Schema):
    wait = fields.Boolean(
        load_default=True,
        metadata={"description": "Wait up to five seconds for the worker to catch up"},
    )


class ExportQuery(WaitingQuery):
    form = fields.Enum(StandingsForm, by_value=True, load_default=StandingsForm.PROVISIONAL)
    format = one_of(MEDIA_TYPES, load_default="json")
    language = one_of(
        LANGUAGES, metadata={"description": "Head a spreadsheet for people, and not with keys"}
    )


class DatedQuery(ExportQuery):
    on = day("As they stood at the end of this day", data_key="date")


class StandingsQuery(DatedQuery):
    stage = one_of(
        ("final", "qualifying"),
        load_default="final",
        metadata={"description": "Of a sealed tournament: its final order, or the rounds before"},
    )
    brief = fields.Boolean(load_default=False, metadata={"description": "Without each `results`"})


class RatingsQuery(WaitingQuery):
    game = NameField()
    player = NameField(metadata={"description": "A player's id"})


class StandingSchema(Schema):
    rank = fields.Integer(
        required=True, allow_none=True, metadata={"description": "null below `min_played`"}
    )
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    points = number(required=True)
    played = fields.Integer(required=True)
    wins = fields.Integer(required=True)
    rating = number(allow_none=True)
    mean = number()
    qualifying_rank = fields.Integer(allow_none=True, metadata={"description": "Before the final"})
    shared = fields.Boolean(required=True)
    above_next = shaped(shapes.Edge | None, allow_none=True)
    adjustments = shaped(list[shapes.PointsGiven], required=True)
    results = shaped(list[shapes.PointsEarned], "Each match's points")


class CaughtUpSchema(Schema):
    as_of = fields.Integer(required=True, metadata={"description": "A position in the club's log"})
    current = fields.Boolean(required=True, metadata={"description": "False if it lags the log"})


class StandingsSchema(CaughtUpSchema):
    form = fields.String(required=True)
    stage = fields.String(metadata={"description": "In a tournament with a final"})
    standings = list_of(StandingSchema)


class RatingSchema(Schema):
    game = fields.String(required=True)
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    rating = fields.Float(required=True)
    history = shaped(list[shapes.RatingStep], "The rating after each match")


class RatingsSchema(CaughtUpSchema):
    ratings = list_of(RatingSchema)


@routes.route("/leagues/<league_id>/standings")
@routes.offers(standings.table)
@routes.query(StandingsQuery)
@routes.response(200, StandingsSchema)
@routes.doc(responses={200: {"content": _DOWNLOADS}})
def get_standings(
    league_id: str,
    wait: bool,
    form: StandingsForm,
    format: str,
    brief: bool,
    on: date | None = None,
    stage: str = "final",
    language: str | None = None,
) -> dict[str, Any] | Response:
    """Read the standings, with the arithmetic behind each row"""
    table = standings.table(caller(), league_id, form, on, brief or format != "json", wait, stage)
    if format == "json":
        return table
    return _download(
        league_id, standings_export(table["standings"], table.get("stage")), format, language, on
    )


@routes.route("/leagues/<league_id>/ratings")
@routes.offers(standings.ratings)
@routes.query(RatingsQuery)
@routes.response(200, RatingsSchema)
def get_ratings(
    league_id: str, wait: bool, game: str | None = None, player: str | None = None
) -> dict[str, Any]:
    """Read each player's rating in each game, with its history"""
    return standings.ratings(caller(), league_id, game, player, wait)


@routes.route("/leagues/<league_id>/results")
@routes.offers(standings.results)
@routes.query(DatedQuery)
@routes.response(200, shapes.schema_of(shapes.ExportedResults))
@routes.doc(responses={200: {"content": _DOWNLOADS}})
def get_results(
    league_id: str,
    wait: bool,
    form: StandingsForm,
    format: str,
    language: str | None = None,
    on: date | None = None,
) -> Response:
    """Export a row for each player of each match. It imports again to the same table"""
    return _download(
        league_id, standings.results(caller(), league_id, form, wait, on), format, language, on
    )


def _download(
    league_id: str, export: Export, format: str, language: str | None, on: date | None = None
) -> Response:
    export, title = standings.labelled(caller(), league_id, export, on), None
    if language and format != "json":
        wording = partial(in_language, language)
        export, title = export.worded(wording), wording(TITLES[export.title])
    file = io.BytesIO(export.write(format))
    response = send_file(file, as_attachment=True, download_name=export.file_name(format, title))
    response.content_type = MEDIA_TYPES[format]
    return response
