"""The inner parts of answers, for the OpenAPI document alone.

Use cases build them whole, and marshmallow would take longer to copy a hall's tables than they
took to work out. The tests hold real answers to these shapes.
"""

from typing import Any, Literal, NotRequired, TypedDict

import msgspec
from marshmallow import fields

_REFERENCE = "#/components/schemas/{name}"
_used: list[Any] = []


def reference(name: str) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(name=name)}


def schema_of(kind: Any) -> dict[str, Any]:
    _used.append(kind)
    [schema], _ = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
    return schema


def shaped(kind: Any, about: str = "", **options: Any) -> fields.Raw:
    """A field that passes its value on as it is."""
    schema = schema_of(kind)
    described = {"allOf": [schema]} if "$ref" in schema else schema
    return fields.Raw(metadata=described | {"description": about}, **options)


def components() -> dict[str, Any]:
    return msgspec.json.schema_components(_used, ref_template=_REFERENCE)[1]


class Sentence(TypedDict):
    template: str
    params: dict[str, Any]


class Fault(TypedDict):
    """A bad field, line or cell."""

    message: str
    field: NotRequired[str | None]
    line: NotRequired[int]
    row: NotRequired[int | None]
    column: NotRequired[str | None]
    option: NotRequired[str | None]
    template: NotRequired[str]
    params: NotRequired[dict[str, Any]]


class BrokenRule(Sentence):
    event: int
    rule: str
    kind: str
    settled: bool
    message: str


class Edge(Sentence):
    """What put a rank above the next."""

    by: str
    own: float
    next: float
    message: str


class PointsGiven(TypedDict):
    id: str | None
    points: float
    reason: str
    date: str | None


class OfAMatch(TypedDict):
    match: str
    date: str | None
    game: str


class PointsEarned(OfAMatch):
    place: int | None
    of: int
    tied: bool
    score: float | None
    points: float
    dropped: bool
    weight: NotRequired[float]


class RatingStep(OfAMatch):
    rating: float


class ExportedResult(OfAMatch):
    player: str
    place: int | Literal["DNF"]
    score: float | None
    lowest_wins: str | None
    tablelog_id: str


class ExportedResults(TypedDict):
    results: list[ExportedResult]


class TournamentPlan(TypedDict):
    game: str
    options: dict[str, Any]
    detail: str
    dealt: bool
    self_entry: bool
    starts: str | None
    table_size: int
    rounds: int
    seating: str
    seed: int
    cut: int
    round_minutes: int
    protest_minutes: int


class Entrant(TypedDict):
    player: str
    player_id: str
    replaces: str | None


class Entry(Entrant):
    status: str
    present: bool
    fixed_table: int | None
    changes: list[str]


class Placed(Entrant):
    rank: int
    points: float


class Qualifier(Placed):
    played: int
    status: str
    above_next: Edge | None
    by_lot: bool
    in_cut: bool
    alternate: int | None


class Seat(TypedDict):
    """It has `replaces` until its round begins, and the rest from then on."""

    player: str
    player_id: str
    replaces: NotRequired[str | None]
    place: NotRequired[int | None]
    no_show: NotRequired[bool]
    score: NotRequired[float | None]
    forfeit: NotRequired[bool]


class Table(TypedDict):
    table: int
    state: Literal["seated", "playing", "submitted", "confirmed", "disputed"]
    seats: list[Seat]
    match: NotRequired[str]
    source: NotRequired[str]
    why: NotRequired[Sentence]
    extra_minutes: NotRequired[int]
    calling: NotRequired[bool]
    answered: NotRequired[bool]


class Round(TypedDict):
    round: int
    final: bool
    begun: bool
    out_of_date: bool
    misses_the_cut: bool
    seconds_left: int
    clock_running: bool
    seed: int
    seating: str
    override: str | None
    seated_by: list[Placed]
    tables: list[Table]


class LateCorrection(TypedDict):
    round: int
    table: int
    match: str


Crossing = TypedDict("Crossing", {"in": list[str], "out": list[str]})


class Late(Crossing):
    """Corrections that came after the next round was seated, and whom they move across the cut."""

    corrections: list[LateCorrection]
    since_the_cut: bool


class Reopened(TypedDict):
    at: str
    reason: str


class FileLine(TypedDict):
    player: str | None
    place: int | None
    score: float | None


class FileMatch(TypedDict):
    where: str
    played: str | None
    game: str | None
    results: list[FileLine]


class Difference(TypedDict):
    match: str
    action: str
    conflict: bool
    removed: bool
    before: FileMatch
    after: FileMatch | None


class Lookalike(TypedDict):
    name: str
    like: list[str]


class RankAndPoints(TypedDict):
    rank: int | None
    points: float


class RankMove(TypedDict):
    player: str
    player_id: str
    before: RankAndPoints | None
    after: RankAndPoints | None


class Loss(TypedDict):
    id: str
    name: str
    matches: int
    ranks: list[RankMove]
