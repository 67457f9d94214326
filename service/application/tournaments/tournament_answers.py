"""The parts of a tournament as people read it."""

from typing import Annotated, Any, NotRequired, TypedDict

from events.club.finals import CrossingJson
from events.formats.tables import EdgeJson
from events.messages import SentenceJson, about


class TournamentPlanJson(TypedDict):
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
    byes: bool
    knockout: bool
    advance: int
    third_place: bool


class EntrantJson(TypedDict):
    player: str
    player_id: str
    replaces: str | None


class EntryJson(EntrantJson):
    status: str
    present: bool
    fixed_table: int | None
    sits_out: Annotated[bool, about("Whether they miss the round that begins next")]
    changes: list[str]


class PlacedJson(EntrantJson):
    rank: int
    points: float


class QualifierJson(PlacedJson):
    played: int
    status: str
    above_next: EdgeJson | None
    by_lot: bool
    in_cut: bool
    alternate: int | None


class SeatJson(TypedDict):
    """A seat, which has `replaces` until its round begins, and the rest from then on."""

    missing: NotRequired[Annotated[bool, about("Whether they are not at their dealt table")]]

    player: str
    player_id: str
    replaces: NotRequired[str | None]
    seat: NotRequired[Annotated[int, about("Its line on the slip. A vacant seat keeps its number")]]
    place: NotRequired[int | None]
    no_show: NotRequired[bool]
    score: NotRequired[float | None]
    forfeit: NotRequired[bool]


class TableJson(TypedDict):
    table: int
    state: Annotated[str, about("`seated`, `playing`, `submitted`, `confirmed` or `disputed`")]
    seats: list[SeatJson]
    bye: bool
    for_third: Annotated[bool, about("Whether it plays for the places behind the final's")]
    match: NotRequired[str]
    waiting: NotRequired[Annotated[bool, about("Whether a dealt table still waits for players")]]
    source: NotRequired[str]
    why: NotRequired[SentenceJson]
    extra_minutes: NotRequired[int]
    mended: NotRequired[Annotated[bool, about("Whether its seats changed after the round began")]]
    calling: NotRequired[bool]
    answered: NotRequired[bool]


class RoundJson(TypedDict):
    round: int
    final: Annotated[bool, about("Whether it is after the cut")]
    stages_left: Annotated[int, about("1 for the final, 2 for semi-finals, and 0 before the cut")]
    begun: bool
    out_of_date: bool
    misses_the_cut: bool
    seconds_left: int
    clock_running: bool
    seed: int
    seating: str
    override: str | None
    seated_by: list[PlacedJson]
    tables: list[TableJson]


class LateCorrectionJson(TypedDict):
    round: int
    table: int
    match: str


class LateJson(CrossingJson):
    """Corrections that came after the next round was seated, and whom they move across the cut."""

    corrections: list[LateCorrectionJson]
    since_the_cut: bool
    knockout: Annotated[CrossingJson, about("Who would now go on from a stage, and who would not")]


class ReopenedJson(TypedDict):
    at: str
    reason: str


class TournamentJson(TypedDict):
    id: str
    name: str
    published: bool
    plan: TournamentPlanJson
    entries: list[EntryJson]
    apart: Annotated[list[list[EntrantJson]], about("The groups that are kept apart")]
    rounds: list[RoundJson]
    standings: Annotated[list[QualifierJson], about("Before the final")]
    late: LateJson
    final: Annotated[list[PlacedJson], about("As sealed, or as it stands")]
    sealed: Annotated[str | None, about("When")]
    reopenings: list[ReopenedJson]
