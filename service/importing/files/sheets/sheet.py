"""A table under its header: its columns, what kind of cell each has, and the reading of a cell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from events.messages import Message, say
from events.refusals import Malformed
from service.importing.files import numbers
from service.importing.files.dates import Dates, looks_like_a_date
from service.importing.files.grids import Grid, Row, letter
from service.importing.files.model import Options, Problem, Reading
from service.importing.files.numbers import is_a_mark, is_blank, plain
from service.importing.files.roles import Heading, Layout, Role
from service.importing.files.sheets import headers

T = TypeVar("T")

_ROWS_SHOWN, _CELLS_TRIED = 6, 200
_ERROR = re.compile(r"#[A-Z/0_]+[!?]|Err:\d+")


Kind = Enum("Kind", "NUMBER BOTH_SCORES DATE MARK WORDS")
FIGURES = (Kind.NUMBER, Kind.BOTH_SCORES, Kind.DATE)


@lru_cache(maxsize=16_384)
def kind_of(text: str) -> Kind:
    if numbers.looks_like_a_result(text) or _ERROR.fullmatch(text):
        return Kind.NUMBER
    if numbers.both_scores(text):
        return Kind.BOTH_SCORES
    if is_a_mark(text) or numbers.is_absent(text):
        return Kind.MARK
    return Kind.DATE if looks_like_a_date(text) else Kind.WORDS


class Column:
    def __init__(self, index: int, title: str, rows: Sequence[Row]) -> None:
        self.index, self.title, self._rows = index, title, rows
        self.holds = self.of = ""
        self.is_stated = self.is_exact = False

    def __call__(self, row: Row) -> str:
        """Gives its cell of a row."""
        return row[1][self.index] if self.index < len(row[1]) else ""

    @cached_property
    def texts(self) -> Counter[str]:
        """Counts its cells that hold anything."""
        return Counter({t: n for t, n in Counter(map(self, self._rows)).items() if not is_blank(t)})

    @cached_property
    def filled(self) -> list[str]:
        """Gives its first cells that hold anything, which is enough to tell its kind."""
        return list(islice((t for t in map(self, self._rows) if not is_blank(t)), _CELLS_TRIED))

    @cached_property
    def kind(self) -> Kind | None:
        kinds = Counter(map(kind_of, self.filled))
        return max(Kind, key=kinds.__getitem__) if kinds else None

    @cached_property
    def is_chess(self) -> bool:
        """Says whether its `1-0` and `½-½` say who won, and are no scores."""
        return all(sum(both) == 1 for both in map(numbers.both_scores, self.filled) if both)

    @cached_property
    def holds_marks(self) -> bool:
        return self.kind is Kind.MARK or (bool(self.kind) and all(map(is_a_mark, self.filled)))


class Sheet:
    def __init__(self, grid: Grid, header_at: int, options: Options) -> None:
        """`header_at` counts the rows that hold anything. It is -1 where there is no header."""
        self.grid, self.options = grid, options
        self.reading = Reading(say("a table"))
        self.header: Row = grid.rows[header_at] if header_at >= 0 else (0, [])
        self.above = [text for _, cells in grid.rows[: max(header_at, 0)] for text in cells]
        self._below = grid.rows[header_at + 1 :]
        titles = self.header[1]
        self.width = _before_the_margin(titles) or max(len(cells) for _, cells in grid.rows)
        self._repeated = [plain(title) for title in titles[: self.width]]
        self.rows = [row for row in self._below if not self._is_furniture(row[1])]
        titles = titles + [""] * (self.width - len(titles))
        self.columns = [Column(index, title, self.rows) for index, title in enumerate(titles)]
        self.lists_all_players = any(one.lists_all for one in options.stated)

    def _is_furniture(self, cells: list[str]) -> bool:
        first = next(filter(None, cells))
        if headers.says(headers.TOTAL, first):
            return True
        repeats = plain(first) in self._repeated
        return repeats and all(a == plain(b) for a, b in zip(self._repeated, cells, strict=False))

    def holding(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.holds in roles]

    def headed(self, *roles: str) -> list[Column]:
        """Lists the unread columns whose header is a usual name of a role, the most usual first."""
        found = (one for one in self.unread if headers.role_of(one.title) in roles)
        return sorted(found, key=lambda one: headers.ROLE_OF[headers.word(one.title)][1])

    def give(self, holds: str, candidates: Iterable[Column], of: str = "") -> None:
        """Gives a role to the first of them, unless a column has it."""
        if not self.one(holds) and (column := next(iter(candidates), None)):
            column.holds, column.of = holds, of

    def one(self, role: str) -> Column | None:
        return next(iter(self.holding(role)), None)

    @property
    def unread(self) -> list[Column]:
        return [column for column in self.columns[: self.width] if not column.holds]

    def called(self, name: str) -> Column | None:
        ways: tuple[Callable[[Column], bool], ...] = (
            lambda column: plain(column.title) == plain(name),
            lambda column: plain(headers.owner_of(column.title, "score")) == plain(name),
            lambda column: name in (letter(column.index), f"#{column.index + 1}"),
        )
        return next((column for fits in ways for column in self.columns if fits(column)), None)

    def name_for(self, column: Column) -> str:
        # A title still finds its column after another is put before it, and a letter does not.
        title = column.title if column.title.isprintable() and len(column.title) <= 100 else ""
        names = (name for name in (title, letter(column.index)) if name)
        return next((n for n in names if self.called(n) is column), f"#{column.index + 1}")

    def layout(self) -> Layout:
        columns = [
            Heading(letter(c.index), c.title, self.name_for(c), Role(c.holds, c.of), c.is_stated)
            for c in self.columns
        ]
        return Layout(columns, self._below[:_ROWS_SHOWN], self.lists_all_players)

    def dates_in(self, texts: Iterable[str]) -> Dates:
        return Dates(texts, self.options.date_order, self.options.year, self.grid.from_1904)

    def read(self, row: Row, column: Column | None, reader: Callable[[str], T]) -> T | None:
        """Reads a cell. An empty one gives None, as does a bad one, which is noted."""
        if not column or not (text := column(row)):
            return None
        try:
            if text[0] in "#E" and _ERROR.fullmatch(text):
                raise Malformed("{value} is an error in a formula. Mend the cell.", value=text)
            return reader(text)
        except Malformed as error:
            self.problem(row, column, error.cause, getattr(error, "option", None))
        return None

    def problem(self, row: Row, column: Column, cause: Message, option: str | None = None) -> None:
        self.reading.problems.append(self.grid.problem(row[0], column.index, cause, option))

    def about(self, column: Column, cause: Message, option: str | None = None) -> Problem:
        where = say("Column {column}", column=letter(column.index))
        return Problem(where, cause, None, letter(column.index), option)

    def question(self, column: Column, doubt: Message, *roles: str) -> Problem:
        answers = [f"{self.name_for(column)}={role}" for role in roles]
        return self.about(column, doubt, "column")._replace(answers=answers)


def _before_the_margin(titles: Sequence[str]) -> int | None:
    """Finds the empty column beyond which a second table stands."""
    for gap in (gap for gap, title in enumerate(titles) if not title and gap and titles[gap - 1]):
        roles = set(map(headers.role_of, titles[:gap])) - {None}
        if any(headers.role_of(t) in roles or headers.says(headers.PIVOT, t) for t in titles[gap:]):
            return gap
    return None
