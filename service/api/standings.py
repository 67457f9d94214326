"""What a league comes to: its standings, ratings and results."""

import io
from datetime import date
from functools import partial
from typing import Literal, TypedDict

from flask import Response, send_file
from marshmallow import Schema, fields

from events.formats.tables import OfAMatchJson
from events.league.outcomes import StandingsForm
from events.refusals import Malformed
from service.api.blueprint import Blueprint
from service.api.description import content
from service.application.fields import NameField, day, one_of, switch
from service.application.leagues import past, standings
from service.application.leagues.standings import StandingsJson
from service.auth.visitors import caller
from service.importing.exports import MEDIA_TYPES, TITLES, Export
from service.web.language import LANGUAGES, in_language

routes = Blueprint("standings", "A league's standings, ratings and results")


class WaitingQuery(Schema):
    wait = switch("Wait up to five seconds for the worker to catch up", load_default=True)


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
    at = past.when_field()
    brief = switch("Without each `results`", load_default=False)


class RatingsQuery(WaitingQuery):
    game = NameField()
    player = NameField("A player's id")


class ExportedResultJson(OfAMatchJson):
    player: str
    place: int | Literal["DNF"]
    score: float | None
    lowest_wins: str | None
    tablelog_id: str


_LEAGUE, _FILES = "/leagues/<league_id>", (MEDIA_TYPES["csv"], MEDIA_TYPES["xlsx"])
routes.offer(f"GET {_LEAGUE}/ratings", standings.ratings, "get_ratings", query=RatingsQuery)


@routes.view(
    f"GET {_LEAGUE}/standings", standings.table, StandingsQuery, responses=content(*_FILES)
)
def get_standings(
    league_id: str,
    wait: bool,
    form: StandingsForm,
    format: str,
    brief: bool,
    on: date | None = None,
    stage: str = "final",
    at: past.When | None = None,
    language: str | None = None,
) -> StandingsJson | Response:
    """Reads the standings, with the arithmetic behind each row."""
    if at is None:
        brief = brief or format != "json"
        table = standings.table(caller(), league_id, form, on, brief, wait, stage)
    elif on:
        raise Malformed("Give at or date, and not both.", "at")
    else:
        table = standings.as_it_stood(caller(), league_id, at, form, stage)
        for row in table["standings"] if brief else ():
            del row["results"]
    if format == "json":
        return table
    return _download(standings.exported(caller(), league_id, table, on or at), format, language)


class ExportedResultsJson(TypedDict):
    results: list[ExportedResultJson]


@routes.view(f"GET {_LEAGUE}/results", standings.results, DatedQuery, responses=content(*_FILES))
def get_results(
    league_id: str,
    wait: bool,
    form: StandingsForm,
    format: str,
    language: str | None = None,
    on: date | None = None,
) -> ExportedResultsJson | Response:
    """Exports a row for each player of each match. It imports again to the same table."""
    return _download(standings.results(caller(), league_id, form, wait, on), format, language)


def _download(export: Export, format: str, language: str | None) -> Response:
    title = None
    if language and format != "json":
        wording = partial(in_language, language)
        export, title = export.worded(wording), wording(TITLES[export.title])
    file = io.BytesIO(export.write(format))
    response = send_file(file, as_attachment=True, download_name=export.file_name(format, title))
    response.content_type = MEDIA_TYPES[format]
    return response
