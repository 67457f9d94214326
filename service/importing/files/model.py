"""What reading a results file gives."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple, Self

from events.club.game_list import GameList
from events.formats.logs import Log
from events.league.outcomes import UNNAMED_GAME, Finish, Outcome, on_the_clock
from events.match.values import fold
from events.messages import FaultJson, Message, say
from service.importing.files.roles import Layout, Statement, statements

Location = Message | str

_FIXES = {
    "order_by": say("Say which decides: --order-by place, or --order-by score."),
    "lowest_wins": say("Say which wins: --lowest-wins, or --highest-wins."),
    "date_order": say("Say which: --date-order dmy, mdy or ymd."),
    "year": say("Give that of the first date: --year 2026."),
    "decimal": say("Say which is the decimal mark: --decimal . or --decimal ,"),
    "sheet": say("Say which: --sheet NAME, once for each."),
    "hidden_rows": say("Say if they count: --hidden-rows count, or --hidden-rows skip."),
    "zero": say("Say what a 0 is: --zero absent, or --zero score."),
    "leave_out": say("Or leave all such out: --leave-out."),
    "renumber": say("If that was nobody in the league, rank the others with --renumber."),
    "match_column": say("To tell matches apart, give --match-column NAME or --rows-per-match N."),
    "player_column": say("Give --player-column, --player-columns, --seat or --column: see --help."),
    "player_columns": say("Leave it out with --ignore, or list the players: --player-columns A,B."),
    "score_column": say("Name that column with --place-column, --score-column or --winner-column."),
    "seat": say("Give it its player's seat, as in --column C=winner:1, or else --ignore it."),
}


@dataclass(frozen=True, slots=True)
class Options:
    """What the file cannot say for itself. Each is a flag, and a parameter of the API."""

    game: str | None = None
    lowest_wins: bool = False
    highest_wins: bool = False
    order_by: str | None = None
    date_order: str | None = None
    year: int | None = None
    decimal: str | None = None
    sheet: Sequence[str] = ()
    hidden_rows: str | None = None
    zero: str | None = None
    header_row: int | None = None
    no_header: bool = False
    rows_per_match: int | None = None
    leave_out: bool = False
    renumber: bool = False
    stated: Sequence[Statement] = ()
    club_games: GameList = field(default_factory=dict)
    """It is no flag. It says which names are of one game, and whether the lowest score wins."""

    @classmethod
    def takes(cls, flag: str) -> bool:
        others = ("player_columns", "also_player", "seat", "ignore")
        return flag.endswith("column") or flag in (*others, *cls.__dataclass_fields__)

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any]) -> Self:
        """Takes values that are named as the flags are, with None for those not given."""
        given = {name: value for name, value in flags.items() if value}
        own = {name: given[name] for name in given.keys() & cls.__dataclass_fields__}
        return cls(**own, stated=list(statements(given)))


class Problem(NamedTuple):
    place: Location
    cause: Message
    row: int | None = None
    column: str | None = None
    option: str | None = None
    """The flag that would settle it."""
    answers: Sequence[str] = ()
    """What `--column` can say to settle it."""

    @property
    def message(self) -> Message:
        flags = [f"--column {shlex.quote(answer)}" for answer in self.answers]
        choice = say("Say what it holds, with one of: {flags}.", flags=flags)
        return self.with_a_fix(choice if flags else _FIXES.get(self.option or ""))

    def with_a_fix(self, fix: Message | None) -> Message:
        told = say("{cause} {fix}", cause=self.cause, fix=fix) if fix else self.cause
        return say("{where}: {cause}", where=self.place, cause=told) if self.place else told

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
        self.problems, self.past_limit, self.layout = problems, past_limit, layout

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
    lost: bool = False

    @property
    def decided_by(self) -> object:
        return self.place or (self.winner and "won") or (self.lost and "lost") or self.score

    @property
    def key(self) -> str | None:
        return self.id or (self.name and fold(self.name))

    def finish(self, player: str | None) -> Finish:
        return Finish(player, int(self.place) if self.place else None, self.score, side=self.side)


@dataclass(slots=True)
class FileMatch:
    place: Location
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
    drawn: bool = False

    @property
    def sides(self) -> list[list[FileResult]]:
        sides: dict[int, list[FileResult]] = {}
        for seat, entry in enumerate(self.entries):
            sides.setdefault(entry.side or -seat, []).append(entry)
        return list(sides.values())

    def take_sides(self, labels: Sequence[str]) -> None:
        """Makes partners of the entries that have one label. An entry with none plays alone."""
        if len(shared := sorted(set(labels) - {""})) < len(labels) - labels.count(""):
            alone = count(len(shared) + 1)
            for entry, label in zip(self.entries, labels, strict=True):
                entry.side = shared.index(label) + 1 if label else next(alone)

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
        id, game = self.source_id or str(self.place), self.game or UNNAMED_GAME
        played = on_the_clock(self.played) if self.played else None
        finishes = [entry.finish(entry.key) for entry in self.entries]
        return Outcome(id, game, played, finishes, self.lowest_wins, self.official, lost=self.lost)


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
    is_partial: bool = False
    """Whether it is one page of a longer list, so that a match which it lacks is not gone."""

    def skip(self, why: str, place: Location) -> None:
        """Notes what may be a slip, so that the account says where to look."""
        self.skipped[why] += 1
        self.first_skipped.setdefault(why, place)

    def name_the_file(self, name: str) -> None:
        """Names the file in each message, for when several are read together."""
        self.problems = [p._replace(place=f"{name}, {p.place}".strip(", ")) for p in self.problems]
        for match in self.matches:
            match.place = f"{name}, {match.place}"

    def account(self) -> Iterator[Message]:
        yield from {str(notice): notice for notice in self.notices}.values()
        for key, number in self.skipped.most_common():
            told = say("Skipped {count}: {why}.", count=number, why=SKIPPED[key])
            place = self.first_skipped.get(key)
            yield say("{skipped} The first: {place}.", skipped=told, place=place) if place else told


SKIPPED = {
    "ignored": say("marked as not for statistics"),
    "incomplete": say("not finished"),
    "place_zero": say("in place 0"),
    "solo": say("only one player"),
    "no_players": say("no players"),
    "no_result": say("nobody placed"),
    "repeated": say("also in an earlier file"),
    "other_game": say("another game"),
}
