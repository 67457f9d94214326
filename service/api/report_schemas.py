"""The shapes of a report and its parts."""

from marshmallow import Schema, fields

from events.match.basis import Source
from events.match.disputes import Advice
from events.match.options import Way
from events.match.report import Status
from events.match.rules import Kind
from service.api import shapes
from service.api.schemas import OpenSchema, list_of, number
from service.api.shapes import reference, shaped
from service.application.fields import one_of


class LineSchema(OpenSchema):
    """Each game adds its own columns."""

    player = fields.String(required=True)
    place = fields.Integer(required=True, allow_none=True)
    score = number(required=True, allow_none=True)


class WordedSchema(Schema):
    message = fields.String(required=True)
    template = fields.String(metadata={"description": "What happened, for translation"})
    params = fields.Dict()


class FindingSchema(WordedSchema):
    event = fields.Integer(required=True)
    rule = fields.String(required=True)
    kind = one_of(Kind, required=True)
    settled = fields.Boolean(required=True)


class BonusSchema(WordedSchema):
    player = fields.String(required=True)
    card = fields.String(required=True)
    kind = fields.String(required=True)
    times = fields.Integer(required=True)
    each = fields.Integer(required=True)
    amount = fields.Integer(required=True)
    tiles = fields.List(fields.String(), required=True)
    cards = fields.List(fields.String(), required=True)


class RulingSchema(OpenSchema):
    """The ruling event's own fields, and these."""

    number = fields.Integer(required=True)
    in_force = fields.Boolean(required=True)


class OptionSchema(Schema):
    kind = one_of(Way, required=True)
    ruling = fields.Raw(required=True, metadata={"allOf": [reference("Event")]})
    scoreboard = list_of(LineSchema)


class DraftSchema(WordedSchema):
    rules = fields.List(fields.String(), required=True)
    without_changes = list_of(LineSchema)
    with_changes = list_of(LineSchema, allow_none=True)
    breaks = fields.Nested(FindingSchema, allow_none=True)
    ruling = fields.Raw(allow_none=True, metadata={"anyOf": [reference("Event"), {"type": "null"}]})
    options = fields.List(
        fields.Nested(OptionSchema),
        metadata={"description": "Each way to decide, with a ruling that can be sent as it is"},
    )


class DisputeSchema(Schema):
    dispute = fields.Integer(required=True)
    event = fields.Integer(required=True)
    status = one_of(["open", "upheld", "rejected"], required=True)
    advice = one_of(Advice, required=True, allow_none=True)
    by = fields.String(required=True)
    reason = fields.String(required=True)
    changes = fields.Raw(required=True, metadata={"type": "array", "items": reference("Change")})
    draft = fields.Nested(DraftSchema, allow_none=True)
    ruling = fields.Nested(RulingSchema, allow_none=True)


class ReportSchema(Schema):
    game = fields.String(required=True)
    status = one_of(Status, required=True)
    events = fields.Integer(required=True)
    scoreboard = list_of(LineSchema)
    bonuses = list_of(BonusSchema)
    findings = list_of(FindingSchema)
    unchecked = fields.List(fields.Integer(), required=True)
    disputes = list_of(DisputeSchema)
    rulings = list_of(RulingSchema)
    table = fields.Dict(required=True, metadata={"description": "As each game's page describes it"})
    source = one_of(Source, metadata={"description": "What gives the places"})
    rules_version = fields.Integer(required=True)
    suspect = fields.List(
        fields.Integer(), metadata={"description": "With a reaction under 100 ms"}
    )


class ProjectedSchema(Schema):
    as_of = fields.Integer(required=True, metadata={"description": "How many events it reflects"})
    failed = fields.Boolean(
        metadata={"description": "Present if the worker could not project the later events"}
    )


class ScoreboardSchema(ProjectedSchema):
    status = one_of(Status, dump_default=Status.PLAYING, required=True)
    scoreboard = list_of(LineSchema, dump_default=list)


class BonusesSchema(ProjectedSchema):
    bonuses = list_of(BonusSchema, dump_default=list)


class RulingsSchema(ProjectedSchema):
    findings = list_of(FindingSchema, dump_default=list)
    disputes = list_of(DisputeSchema, dump_default=list)
    rulings = list_of(RulingSchema, dump_default=list)


class RankSchema(Schema):
    rank = fields.Integer(required=True)
    points = number(required=True)


class RankChangeSchema(Schema):
    player = fields.String(required=True)
    player_id = fields.String(required=True)
    before = fields.Nested(RankSchema, allow_none=True)
    after = fields.Nested(RankSchema, allow_none=True)


class LeagueChangeSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    provisional = list_of(RankChangeSchema)
    official = list_of(RankChangeSchema)
    final = fields.List(
        fields.Nested(RankChangeSchema), metadata={"description": "In a tournament"}
    )
    cut = shaped(shapes.Crossing, "In a tournament, who would move")


class PreviewSchema(Schema):
    before = fields.Nested(ReportSchema, required=True)
    after = fields.Nested(ReportSchema, required=True)
    leagues = list_of(LeagueChangeSchema)
    warnings = fields.List(
        fields.Nested(WordedSchema),
        metadata={"description": "That it would unfinish the match, or add findings"},
    )
