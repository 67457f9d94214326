"""A table of results under its header, and the reading of its cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from events.match.errors import Malformed
from events.match.values import read_name
from events.messages import Message, say
from service.importing.files import headers
from service.importing.files.dates import Dates
from service.importing.files.grids import Grid, NumberedCells
from service.importing.files.model import FileMatch, Options, Reading
from service.importing.files.numbers import Ambiguous, Scores, plain

T = TypeVar("T")

# A Korean keyboard can type Latin letters at full width.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_NAME_SEPARATOR = re.compile(r"\s*(?:[,;/&+·\n]|\band\b)\s*")


@lru_cache(maxsize=16_384)
def name_in(cell: str) -> str:
    return read_name(re.sub(r"\s+", " ", cell.translate(_NARROW)))


def names_in(cell: str) -> list[str]:
    if cell.startswith("="):
        return [name_in(cell)]
    return [name_in(name) for name in _NAME_SEPARATOR.split(cell) if name]


def cell(row: NumberedCells, column: int | None) -> str:
    return row[1][column] if column is not None and column < len(row[1]) else ""


class Sheet:
    def __init__(self, grid: Grid, header_at: int, roles: dict[str, int], options: Options) -> None:
        self.grid = grid
        self.header = headers.without_margin(grid.rows[header_at][1])
        self.roles = roles
        self.options = options
        self.reading = Reading(say("a table"))
        self._below = grid.rows[header_at + 1 :]
        self._asked: set[str] = set()

    @cached_property
    def rows(self) -> list[NumberedCells]:
        """Without repeated headers and totals."""
        header = list(map(plain, self.header))
        return [row for row in self._below if not self._is_furniture(row[1], header)]

    def _is_furniture(self, cells: list[str], header: list[str]) -> bool:
        first = next(filter(None, cells))
        if headers.is_total(first) and cells.index(first) != self.roles.get("player"):
            return True
        return plain(cells[0]) == header[0] and list(map(plain, cells[: len(header)])) == header

    def column(self, index: int | None) -> Iterator[str]:
        return (cell(row, index) for row in self.rows)

    def scores_in(self, columns: Iterable[int | None]) -> Scores:
        texts = (text for index in columns for text in self.column(index))
        return Scores(texts, self.options.decimal, self.grid.usual_decimal)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.column(self.roles.get("date")), self.options.date_order)

    def read(self, row: NumberedCells, column: int | None, reader: Callable[[str], T]) -> T | None:
        """None for an empty cell, and for a bad one, which is listed as a problem."""
        if column is None or not (text := cell(row, column)):
            return None
        try:
            return reader(text)
        except Ambiguous as doubt:
            if doubt.option not in self._asked:
                self._asked.add(doubt.option)
                self.problem(row, column, doubt.cause, doubt.option)
        except Malformed as error:
            self.problem(row, column, error.cause)
        return None

    def problem(
        self, row: NumberedCells, column: int, cause: Message, option: str | None = None
    ) -> None:
        self.reading.problems.append(self.grid.problem(row[0], column, cause, option))

    def new_match(
        self, row: NumberedCells, played: str | None, game: str | None, id: str | None
    ) -> FileMatch:
        match = FileMatch(self.grid.where(row[0]), [], game, played, source_id=id, row=row[0])
        self.reading.matches.append(match)
        return match

    def matches_by_row(
        self, rows: Sequence[NumberedCells]
    ) -> Iterator[tuple[NumberedCells, FileMatch]]:
        """An empty date or game means the one above, as a merged cell does."""
        played = game = None
        for row in rows:
            played = self.read(row, self.roles.get("date"), self.dates.read) or played
            game = self.read(row, self.roles.get("game"), name_in) or game
            parts = (id_in(cell(row, self.roles.get(role))) for role in ("round", "table", "match"))
            id = " ".join(filter(None, parts)) if "match" in self.roles else None
            yield row, self.new_match(row, played, game, id)


@lru_cache(maxsize=1024)
def id_in(text: str) -> str:
    """`1.0` is how a spreadsheet can save the id 1."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain(text))
