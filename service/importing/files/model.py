"""What reading a results file gives."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple, Self

from events.club.game_list import GameList
from events.formats.logs import Log
from events.league.outcomes import UNNAMED_GAME, Finish, Outcome, on_the_clock
from events.match.values import fold
from events.messages import FaultJson, Message, say

Location = Message | str

_FLAGS = {"game", "lowest_wins", "highest_wins", "order_by", "date_order", "year", "decimal"}
_FLAGS |= {"sheet", "hidden_rows", "leave_out", "player_columns", "also_player", "ignore", "seat"}


@dataclass(frozen=True, slots=True)
class Options:
    """What the file cannot say for itself. Each is a flag, and a parameter of the API."""

    game: str | None = None
    lowest_wins: bool = False
    order_by: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    sheets: Sequence[str] = ()
    columns: dict[str, str] = field(default_factory=dict)
    """The header, or the letter, of the column that has each role."""
    player_columns: Sequence[str] = ()
    highest_wins: bool = False
    year: int | None = None
    hidden_rows: str | None = None
    leave_out: bool = False
    """Whether a match with one player, or with no result, is left out without a question."""
    ignored_columns: Sequence[str] = ()
    also_players: Sequence[str] = ()
    """Columns that are players', besides those that are recognised."""
    seats: Sequence[str] = ()
    """For each seat, the column of its name and then, after a comma, that of its result."""
    club_games: GameList = field(default_factory=dict)
    """It is no flag. It says which names are of one game, and whether the lowest score wins."""

    @staticmethod
    def takes(flag: str) -> bool:
        return flag.endswith("_column") or flag in _FLAGS

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any]) -> Self:
        """Takes values that are named as the flags are, with None for those not given."""
        given = {name: value for name, value in flags.items() if value}
        return cls(
            given.get("game"),
            given.get("lowest_wins", False),
            given.get("order_by"),
            given.get("date_order"),
            given.get("decimal"),
            given.get("sheet", ()),
            {n.removesuffix("_column"): v for n, v in given.items() if n.endswith("_column")},
            [name.strip() for name in given.get("player_columns", "").split(",") if name.strip()],
            given.get("highest_wins", False),
            given.get("year"),
            given.get("hidden_rows"),
            given.get("leave_out", False),
            given.get("ignore", ()),
            given.get("also_player", ()),
            given.get("seat", ()),
        )


class Column(NamedTuple):
    letter: str
    title: str
    role: str | None
    """A header's role, or `results`, `one_match` or `finisher` for a whole column's owner."""
    of: str = ""
    """Whose it is, or which seat's or place's."""


class Layout(NamedTuple):
    """How a table was read, to show to the one who keeps it."""

    columns: Sequence[Column]
    first_rows: Sequence[tuple[int, Sequence[str]]]


class Problem(NamedTuple):
    place: Location
    cause: Message
    row: int | None = None
    column: str | None = None
    option: str | None = None
    """The one of Options that would settle it."""

    @property
    def message(self) -> Message:
        return (
            say("{where}: {cause}", where=self.place, cause=self.cause)
            if self.place
            else self.cause
        )

    def __str__(self) -> str:
        return str(self.message)

    def as_json(self) -> FaultJson:
        where: FaultJson = {"row": self.row, "column": self.column, "message": str(self)}
        return {**where, "option": self.option, **self.cause.as_json()}


class BadFile(Exception):
    file = ""
    """Its name, where several are read."""

    def __init__(
        self, problems: Sequence[Problem], past_limit: bool = False, layout: Layout | None = None
    ) -> None:
        super().__init__(str(problems[0]))
        self.problems = problems
        self.past_limit = past_limit
        self.layout = layout

    @classmethod
    def because(cls, cause: Message, option: str | None = None) -> Self:
        return cls([Problem("", cause, option=option)])


@dataclass(slots=True)
class FileResult:
    """One player's line, as the file has it."""

    name: str | None
    """None for an anonymous player."""
    place: Decimal | int | None = None
    score: Decimal | None = None
    winner: bool = False
    finished: bool = True
    id: str | None = None
    """The club's id for the player, in a file that Tablelog exported."""
    side: int | None = None

    @property
    def key(self) -> str | None:
        return self.id or (self.name and fold(self.name))

    def finish(self, player: str | None) -> Finish:
        return Finish(player, int(self.place) if self.place else None, self.score, side=self.side)


@dataclass(slots=True)
class FileMatch:
    place: Location
    """Where in the file it is."""
    entries: list[FileResult]
    game: str | None = None
    played: str | None = None
    lowest_wins: bool = False
    source_id: str | None = None
    """The file's own name for it."""
    source: str | None = None
    """The app among whose plays `source_id` is unique. A spreadsheet's ids are not."""
    row: int | None = None
    log: Log | None = None
    official: bool = True
    says_who_wins: bool = False
    """Whether the file itself says if the lowest or the highest score wins."""
    lost: bool = False

    def problem(self, cause: Message, option: str | None = None) -> Problem:
        return Problem(self.place, cause, self.row, option=option)

    @property
    def everyone(self) -> list[FileResult]:
        """Adds those whom a log's amendments took out. Erasing one must still find their name."""
        if not (self.log and (newcomers := [*self.log.newcomers, *self.log.last_roster.gone])):
            return self.entries
        named = (p for p in (*self.log.roster.players, *newcomers) if not p.anonymous)
        return [*self.entries, *(FileResult(p.label, id=p.link) for p in named)]

    def outcome(self) -> Outcome:
        return Outcome(
            self.source_id or str(self.place),
            self.game or UNNAMED_GAME,
            on_the_clock(self.played) if self.played else None,
            [entry.finish(entry.key) for entry in self.entries],
            self.lowest_wins,
            self.official,
        )


@dataclass(slots=True)
class Reading:
    form: Message
    matches: list[FileMatch] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many matches were left out, by a key of SKIPPED."""

    first_skipped: dict[str, Location] = field(default_factory=dict)
    layout: Layout | None = None
    """None unless it is a table."""
    other_sheets: Sequence[str] = ()
    """A workbook's sheets that may hold results, and were not asked for."""

    def skip(self, why: str, place: Location) -> None:
        """Notes what may be a slip, so that the account says where to look."""
        self.skipped[why] += 1
        self.first_skipped.setdefault(why, place)

    def name_the_file(self, name: str) -> None:
        """Names the file in each message, for when several are read together."""
        self.problems = [p._replace(place=f"{name}, {p.place}".strip(", ")) for p in self.problems]
        for match in self.matches:
            match.place = f"{name}, {match.place}"

    def account(self) -> list[Message]:
        skipped = [
            say(
                "Skipped {count}: {why}. The first: {place}.",
                count=count,
                why=SKIPPED[why],
                place=place,
            )
            if (place := self.first_skipped.get(why))
            else say("Skipped {count}: {why}.", count=count, why=SKIPPED[why])
            for why, count in self.skipped.most_common()
        ]
        return [*{str(notice): notice for notice in self.notices}.values(), *skipped]


SKIPPED = {
    "ignored": say("marked as not for statistics"),
    "incomplete": say("not finished"),
    "cooperative": say("co-operative"),
    "teams": say("played in teams"),
    "solo": say("only one player"),
    "no_players": say("no players"),
    "no_result": say("nobody placed"),
    "repeated": say("also in an earlier file"),
    "other_game": say("another game"),
}
