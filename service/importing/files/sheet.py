"""A table of results under its header, and the reading of its cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from events.match.values import fold, read_name
from events.messages import Message, say
from events.refusals import Malformed
from service.importing.files import headers
from service.importing.files.dates import Dates
from service.importing.files.grids import Grid, NumberedCells, letter
from service.importing.files.model import Column, FileMatch, FileResult, Layout, Options, Reading
from service.importing.files.numbers import (
    Ambiguous,
    Scores,
    is_blank,
    looks_like_a_result,
    plain,
    read_mark,
)

T = TypeVar("T")

# A Korean keyboard can type Latin letters at full width.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
A_DRAW = ("tie", "draw", "무승부", "동점")
_ROWS_SHOWN = 6
_NAME_SEPARATOR = re.compile(r"\s*(?:[,;/&+·\n]|\band\b|\bvs\b\.?)\s*")


@lru_cache(maxsize=16_384)
def name_in(cell: str) -> str:
    return read_name(re.sub(r"\s+", " ", cell.translate(_NARROW)))


def names_in(cell: str) -> list[str]:
    if cell.startswith("="):
        return [name_in(cell)]
    return [name_in(name) for name in _NAME_SEPARATOR.split(cell) if name]


def lists_names(cell: str) -> bool:
    return bool(_NAME_SEPARATOR.search(cell))


def cell(row: NumberedCells, column: int | None) -> str:
    return row[1][column] if column is not None and column < len(row[1]) else ""


def header_of(titles: Sequence[str], options: Options) -> list[str]:
    """Gives the titles, with each column that an option names headed as that option says."""
    renamed = dict.fromkeys(options.ignored_columns, headers.IGNORED)
    result = "Place" if options.order_by == "place" else "Score"
    for seat, columns in enumerate(options.seats, 1):
        own = (f"Player {seat}", f"{result} {seat}")
        renamed |= zip(map(str.strip, columns.split(",")), own, strict=False)
    by_index = {headers.column_called(titles, name): text for name, text in renamed.items()}
    return [by_index.get(index, text) for index, text in enumerate(titles)]


class Sheet:
    def __init__(self, grid: Grid, header_at: int, roles: dict[str, int], options: Options) -> None:
        self.grid = grid
        self.header_row = grid.rows[header_at][0]
        self.titles = grid.padded(header_at)
        self.header = headers.without_margin(header_of(self.titles, options))
        self.roles = roles
        self.options = options
        self.reading = Reading(say("a table"))
        self._above = [text for _, cells in grid.rows[:header_at] for text in cells]
        self._below = grid.rows[header_at + 1 :]
        self._asked: set[str] = set()
        self.marks_in = cache(lambda index: set(map(plain, self.filled(index))))
        self.used: dict[int, tuple[str, str]] = {}
        """The role and the owner of each column that a shape reads besides `roles`."""

    def layout(self) -> Layout:
        used = {index: (role, "") for role, index in self.roles.items()} | self.used
        columns = [
            Column(letter(index), title, *used.get(index, (None, "")))
            for index, title in enumerate(self.titles)
        ]
        return Layout(columns, self._below[:_ROWS_SHOWN])

    def filled(self, index: int) -> list[str]:
        """Gives a column's first cells that hold anything, which is enough to tell its kind."""
        return list(islice((text for text in self.column(index) if not is_blank(text)), 200))

    def holds_results(self, index: int) -> bool:
        filled = self.filled(index)
        return bool(filled) and 2 * sum(map(looks_like_a_result, filled)) >= len(filled)

    def holds_names(self, index: int) -> bool:
        return bool(self.filled(index)) and not self.holds_results(index)

    def mark_winners(self, row: NumberedCells, entries: Sequence[FileResult]) -> None:
        """Marks the winners whom this row's winner cell names."""
        column = self.roles.get("winner")
        text = fold(cell(row, column))
        by_name = {fold(entry.name or ""): entry for entry in entries}
        if column is None or (text not in by_name and (is_blank(text) or text in A_DRAW)):
            return
        for name in [text] if text in by_name else self.read(row, column, names_in) or ():
            if fold(name) in by_name:
                by_name[fold(name)].winner = True
            else:
                cause = say(
                    "The winner {name} has no result in this match. Check the name.", name=name
                )
                self.problem(row, column, cause)

    @cached_property
    def rows(self) -> list[NumberedCells]:
        """Gives the rows without repeated headers and totals."""
        header = list(map(plain, self.titles[: len(self.header)]))
        while header[1:] and not header[-1]:
            header.pop()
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
        return self.dates_in(self.column(self.roles.get("date")))

    def dates_in(self, texts: Iterable[str]) -> Dates:
        return Dates(texts, self.options.date_order, self.options.year, self.grid.from_1904)

    def read(self, row: NumberedCells, column: int | None, reader: Callable[[str], T]) -> T | None:
        """Reads a cell. An empty one gives None, as does a bad one, which is noted."""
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

    @cached_property
    def counts_cards_left(self) -> bool:
        scored = [i for i, (role, _) in self.used.items() if role in ("score", "results")]
        scored += [self.roles["score"]] if "score" in self.roles else []
        titles = [*self._above, *(self.titles[index] for index in scored)]
        return any(map(headers.counts_cards_left, titles))

    def new_match(
        self, row: NumberedCells, played: str | None, game: str | None, id: str | None
    ) -> FileMatch:
        match = FileMatch(self.grid.where(row[0]), [], game, played, source_id=id, row=row[0])
        match.lowest_wins = self.counts_cards_left
        self.reading.matches.append(match)
        return match

    def matches_by_row(
        self, rows: Sequence[NumberedCells]
    ) -> Iterator[tuple[NumberedCells, FileMatch]]:
        # An empty date or game means the one above, as a merged cell does.
        played = game = None
        for row in rows:
            played = self.read(row, self.roles.get("date"), self.dates.read) or played
            game = self.read(row, self.roles.get("game"), name_in) or game
            parts = (id_in(cell(row, self.roles.get(role))) for role in ("round", "table", "match"))
            id = " ".join(filter(None, parts)) if "match" in self.roles else None
            yield row, self.new_match(row, played, game, id)


@lru_cache(maxsize=1024)
def id_in(text: str) -> str:
    # `1.0` is how a spreadsheet can save the id 1.
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain(text))


def is_away(
    sheet: Sheet, row: NumberedCells, mark: int, means_present: bool, score: int | None
) -> bool:
    """Says whether a column of attendance marks the player absent. Their 0 is then no result."""
    text = cell(row, mark)
    # Beside O for present, X means absent. By itself it is a tick.
    is_a_cross = plain(text) == "x" and "o" in sheet.marks_in(mark)
    ticked = False if is_a_cross else read_mark(text)
    if headers.role_of(text) == "absent":
        ticked = not means_present
    elif ticked is None:
        ticked = True
    if ticked == means_present:
        return False
    if score is not None and re.search("[1-9]", cell(row, score)):
        if not text:
            return False
        sheet.problem(
            row, score, say("This is marked absent, but has a score. Mend one of the two.")
        )
    return True
