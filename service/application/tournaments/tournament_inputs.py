"""What each decision of a tournament takes."""

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.commands.tournaments.reseating import AfterASlip
from events.games import read_game_name
from events.match.play import Detail
from events.match.values import Name, Score
from events.tournament.decisions import Change
from events.tournament.seating import MOST_PLAYERS, MOST_ROUNDS, Seating
from service.application.fields import (
    NameField,
    ReadBy,
    day,
    one_of,
    public_reason_field,
    reason_field,
    switch,
    whole,
)
from service.application.leagues.league_inputs import ScoringSchema


class PlanChangesSchema(Schema):
    name = NameField()
    game = ReadBy(lambda raw: str(read_game_name(raw)), Name.schema)
    options = fields.Dict(metadata={"description": "As in a `start` event"})
    detail = fields.Enum(Detail, by_value=True)
    table_size = whole(2, 64, "The most at one table")
    rounds = whole(1, MOST_ROUNDS, "How many are planned before the final")
    seating = fields.Enum(Seating, by_value=True)
    seed = whole(about="Drawn at random by default")
    cut = whole(0, MOST_PLAYERS, "How many go on to the final tables")
    byes = switch(
        "An odd field at tables of two has a bye, and not a table of three. True at first"
    )
    knockout = switch("After the cut, stage follows stage until one table is left")
    advance = whole(0, 63, "How many go on from each table of a knockout. 0 means half")
    third_place = switch("Those who lose just before the final play beside it")
    round_minutes = whole(1, 1440)
    protest_minutes = whole(0, 1440, "After this, a result counts as confirmed")
    dealt = switch("Its tables play on phones")
    self_entry = switch("Members register and check in themselves")
    starts = day("The day on which it is held", allow_none=True)
    scoring = fields.Nested(ScoringSchema)
    published = fields.Boolean()


class PlanSchema(PlanChangesSchema):
    name = NameField(required=True)
    game = ReadBy(lambda raw: str(read_game_name(raw)), Name.schema, required=True)


class PeopleSchema(Schema):
    change = fields.Enum(Change, by_value=True, required=True)
    players = fields.List(NameField(), required=True, validate=Length(1, MOST_PLAYERS))
    substitute = NameField()
    reason = reason_field()
    public = public_reason_field()


class ReversalSchema(Schema):
    player = NameField(required=True)
    change = fields.Enum(Change, by_value=True, required=True)
    number = whole(1, about="Its place among the player's `changes`. It makes a retry harmless")


class SeatingSchema(Schema):
    override = reason_field("Why it does not wait for every result to be confirmed")


class CutSchema(SeatingSchema):
    size = whole(2, MOST_PLAYERS, "The plan's cut by default")


class SwapSchema(Schema):
    one = NameField(required=True)
    other = NameField(required=True)
    slip = one_of(AfterASlip, metadata={"description": "What becomes of the tables' results"})


class ClockSchema(Schema):
    running = fields.Boolean(required=True)


class AtTableSchema(Schema):
    table = whole(1, required=True)
    round = whole(1, about="The latest by default. Give it, and a late retry is harmless")


class ExtraTimeSchema(AtTableSchema):
    minutes = whole(0, 1440, "In all", required=True)


class SlipSchema(AtTableSchema):
    places = fields.List(whole(1, 64, allow_none=True), metadata={"description": "By seat"})
    scores = fields.List(ReadBy(Score.read, Score.schema, allow_none=True))
    signed = switch("It confirms the result. True by default, except for a correction")
    correction = switch("It replaces an earlier result")
    reason = reason_field("Why it is corrected")


class MoveSchema(Schema):
    player = NameField(required=True)
    table = whole(1, required=True)
    seat = whole(1, about="Needed where several have been given up")
    slip = one_of([AfterASlip.TAKE_BACK], metadata={"description": "If a table has a result"})


class FixedTableSchema(Schema):
    player = NameField(required=True)
    table = whole(1, MOST_PLAYERS, "Leave it out, and they are seated like everyone else")


class SittingOutSchema(Schema):
    player = NameField(required=True)
    sits_out = switch("False takes it back")


class ApartSchema(Schema):
    players = fields.List(NameField(), required=True, validate=Length(2, 64))
    apart = switch("False lets this group meet again")


class OwnEntrySchema(Schema):
    change = one_of((Change.ENTRY, Change.CHECK_IN, Change.WITHDRAWAL), required=True)


class ReopeningSchema(Schema):
    reason = reason_field(required=True)


class NothingSchema(Schema):
    pass
