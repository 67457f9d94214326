"""What the use cases of a league take."""

from typing import Any

from marshmallow import Schema, fields, post_load
from marshmallow.validate import Length, Range

from events.club.seasons import Stage
from events.games import read_game_name
from events.league.scoring import Points, RankBy, System, Ties, read_tie_breaks
from events.match.values import Name, Score, Text
from service.application.fields import NameField, ReadBy, day, public_reason_field, switch, whole

_BY_PLACE = [{"type": "string"}, {"type": "array", "items": Score.schema}]
_POINTS = {
    "anyOf": [*_BY_PLACE, {"type": "object", "additionalProperties": {"anyOf": _BY_PLACE}}],
    "description": '"linear", points by place, or such a list for each table size',
}


class ScoringSchema(Schema):
    points = ReadBy(Points.read, _POINTS)
    ties = fields.Enum(Ties, by_value=True)
    best = whole(1, 10**6, "Count only this many results. null counts all", allow_none=True)
    tiebreak = fields.List(fields.String())
    rating = fields.Enum(System, by_value=True, allow_none=True)
    elo_k = ReadBy(Score.read, Score.schema, validate=Range(0, 1000, min_inclusive=False))
    rank_by = fields.Enum(RankBy, by_value=True)
    min_played = whole(0, 10**6, "Those with fewer matches are listed last, with no rank")
    draw_points = ReadBy(Score.read, Score.schema, allow_none=True)
    active_days = whole(
        1, 10**5, "No rank without a match in this many days before the latest", allow_none=True
    )

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return (
            data | {"tiebreak": read_tie_breaks(data["tiebreak"])} if "tiebreak" in data else data
        )


class LeagueSchema(Schema):
    name = NameField(required=True)
    starts = day(allow_none=True)
    ends = day(allow_none=True)
    games = fields.List(
        ReadBy(read_game_name, Name.schema),
        validate=Length(max=100),
        metadata={"description": "Empty for every game"},
    )
    scoring = fields.Nested(ScoringSchema)
    published = switch("Anyone may read it, and its matches")
    all_imports = switch("Matches that were imported into other leagues count too")

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return data | {"games": tuple(map(str, data["games"]))} if "games" in data else data


class LeagueChangesSchema(LeagueSchema):
    name = NameField()


class AdjustmentSchema(Schema):
    id = NameField("Your own key, which makes a retry harmless")
    player = NameField("An id or a name", required=True)
    points = ReadBy(
        Score.read, Score.schema | {"description": "Negative for a penalty"}, required=True
    )
    reason = ReadBy(Text.read, Text.schema, required=True, validate=Length(min=1))
    public = public_reason_field()
    day = day("From when it counts. Today by default", data_key="date")


class NextSeasonSchema(Schema):
    name = NameField(required=True)
    starts = day("By default, where this season stops")
    ends = day("By default, it is as long as this season", allow_none=True)


class StageSchema(Schema):
    league = NameField("A tournament's or a season's id", required=True)
    weight = ReadBy(Score.read, Score.schema, validate=Range(0, 1000, min_inclusive=False))

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> Stage:
        return Stage(league=str(data.pop("league")), **data)


class CircuitChangesSchema(Schema):
    name = NameField()
    stages = fields.List(fields.Nested(StageSchema), validate=Length(max=100))
    scoring = fields.Nested(ScoringSchema)
    published = fields.Boolean()


class CircuitSchema(CircuitChangesSchema):
    name = NameField(required=True)
