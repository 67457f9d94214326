"""Finds the table in a CSV file or a workbook, and which shape it has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files import headers
from service.importing.files.dates import looks_like_a_date
from service.importing.files.grids import Grid, csv_grid, delimiters
from service.importing.files.model import BadFile, Options, Problem, Reading
from service.importing.files.numbers import looks_like_a_result, looks_like_a_score
from service.importing.files.shapes import (
    column_per_match,
    column_per_player,
    row_per_match,
    row_per_player,
)
from service.importing.files.sheet import Sheet, cell, header_of
from service.importing.files.workbooks import xlsx_grids

_HEADER_ROWS = 50
HIDDEN_ROWS = ("count", "skip")
_NUMBERED = re.compile(r"(game|match|g|#|경기|게임)? ?\d{1,4}([.,]0)? ?(경기|게임|판)?", re.I)


class _Found(NamedTuple):
    sheet: Sheet
    shape: Callable[[Sheet], None]

    def read(self) -> Reading:
        try:
            self.shape(self.sheet)
        except Malformed as error:
            raise BadFile(
                [Problem("The header", error.cause)], layout=self.sheet.layout()
            ) from None
        self.sheet.reading.layout = self.sheet.layout()
        self._ask_about_hidden_rows()
        return self.sheet.reading

    def _ask_about_hidden_rows(self) -> None:
        grid = self.sheet.grid
        hidden = [number for number, _ in self.sheet.rows if number in grid.hidden]
        if hidden and not self.sheet.options.hidden_rows:
            cause = say(
                "Rows are hidden, beginning with this one: {count}. "
                "Say if they count: --hidden-rows count, or --hidden-rows skip.",
                count=len(hidden),
                on_a_page=say(
                    "Rows are hidden, beginning with this one: {count}. Set “Hidden rows”."
                ),
            )
            problem = Problem(grid.where(hidden[0]), cause, hidden[0], option="hidden_rows")
            self.sheet.reading.problems.append(problem)


def read_csv(text: str, options: Options) -> Reading:
    marks = delimiters(text)
    mark = next((m for m in marks if _find(csv_grid(text, m, first=300), options)), marks[0])
    return read_grid(csv_grid(text, mark), options)


def read_grid(grid: Grid, options: Options) -> Reading:
    if not (found := _find(grid, options)):
        raise _not_recognised(grid, options)
    return found.read()


def read_xlsx(data: bytes, options: Options) -> Reading:
    grids = xlsx_grids(data)
    if options.hidden_rows == "skip":
        grids = [replace(g, rows=[row for row in g.rows if row[0] not in g.hidden]) for g in grids]
    by_name = {fold(grid.sheet or ""): grid for grid in grids}
    if missing := [name for name in options.sheets if fold(name) not in by_name]:
        cause = say(
            "There is no sheet {name}. Use: {names}.", name=missing[0], names=_titles(grids)
        )
        raise BadFile.because(cause, "sheet")
    if options.sheets:
        first, *others = (
            read_grid(by_name[key], options) for key in dict.fromkeys(map(fold, options.sheets))
        )
        for other in others:
            first.matches += other.matches
            first.problems += other.problems
            first.notices += other.notices
        rest = (grid for key, grid in by_name.items() if key not in map(fold, options.sheets))
        first.other_sheets = [grid.sheet or "" for grid in rest if _find(grid, options)]
        return first
    tables = [found for grid in grids if (found := _find(grid, options))]
    if len(tables) > 1:
        cause = say(
            "Several sheets may hold results: {names}. Say which: --sheet NAME, once for each.",
            names=_titles([table.sheet.grid for table in tables]),
            on_a_page=say("Several sheets may hold results: {names}. Tick the ones that do."),
        )
        raise BadFile.because(cause, "sheet")
    if not tables:
        raise _not_recognised(
            max(grids, key=lambda grid: len(grid.rows), default=Grid([])), options
        )
    return tables[0].read()


def _titles(grids: Sequence[Grid]) -> list[str | None]:
    return [grid.sheet for grid in grids]


def _find(grid: Grid, options: Options) -> _Found | None:
    # The header is the first row that names a shape, else the last one before the numbers.
    last = None
    above_the_numbers = True
    for index, (_, cells) in enumerate(grid.rows[:_HEADER_ROWS]):
        numbers = sum(map(looks_like_a_score, cells))
        above_the_numbers &= not (last and sum(map(looks_like_a_result, cells)) > 1)
        if not (sheet := _under(grid, index, options)):
            continue
        if shape := _shape_of(sheet, index, numbers):
            return _Found(sheet, shape)
        if above_the_numbers and sum(map(bool, cells)) > 1 and not numbers:
            last = last if any(map(looks_like_a_date, cells)) else sheet
    if last and column_per_player.player_columns(last):
        return _Found(last, column_per_player.read_by_player)
    return None


def _under(grid: Grid, index: int, options: Options) -> Sheet | None:
    """Reads the table under this header, or gives None if a named column is not in it."""
    titles = grid.padded(index)
    roles = headers.roles_in(header_of(titles, options), options.columns)
    if roles is None or sum(map(bool, titles)) < 2:
        return None
    if options.order_by == "score" and "player" in roles:
        roles.pop("place", None)
    results = [
        titles[roles[role]]
        for role in ("place", "score")
        if role in options.columns and role in roles
    ]
    if results and all(map(looks_like_a_result, results)):
        # Columns that are named by their letters need no header, and this row is a result.
        grid = replace(grid, rows=[(0, [""] * len(titles)), *grid.rows[index:]])
        index = 0
    _tell_match_from_game(sheet := Sheet(grid, index, roles, options))
    return sheet


def _shape_of(sheet: Sheet, index: int, numbers: int) -> Callable[[Sheet], None] | None:
    roles = sheet.roles
    if sheet.options.player_columns:
        return None
    if sheet.options.also_players:
        return column_per_match.read if column_per_match.match_columns(sheet) else None
    by_place = row_per_match.place_columns(sheet.header, roles)
    if by_place and not numbers and not _is_a_match(sheet.grid, index):
        return row_per_match.read_by_place
    if not numbers and "player" not in sheet.options.columns and row_per_match.seat_columns(sheet):
        return row_per_match.read_by_seat
    if row_per_match.column_of_everyone(sheet) is not None:
        return row_per_match.read_from_one_cell
    if not row_per_player.fits(roles) and column_per_match.match_columns(sheet):
        return column_per_match.read
    if row_per_player.has_results(roles) and (
        row_per_player.fits(roles) or row_per_player.is_parted_by_blank_lines(sheet)
    ):
        return row_per_player.read
    return None


def _is_a_match(grid: Grid, index: int) -> bool:
    """Says whether `1st, 2nd` is a match under the players' names, and no header."""
    (_, cells), *below = grid.rows[index : index + 2]
    places = [column for column, text in enumerate(cells) if headers.place_named(text)]
    under = [text for row in below for column in places if (text := cell(row, column))]
    is_the_last_row = index > 0 and not below
    dated = any(map(looks_like_a_date, cells))
    return dated or is_the_last_row or (bool(under) and all(map(looks_like_a_result, under)))


def _tell_match_from_game(sheet: Sheet) -> None:
    # `Game` can head the matches' numbers, and not the game's name.
    roles = sheet.roles
    if "game" in roles and "match" not in roles and "game" not in sheet.options.columns:
        values = set(sheet.column(roles["game"])) - {""}
        if values and all(_NUMBERED.fullmatch(value) for value in values):
            roles["match"] = roles.pop("game")


def _not_recognised(grid: Grid, options: Options) -> BadFile:
    if not grid.rows:
        return BadFile.because(say("The file is empty. Choose one with results in it."))
    top = range(len(grid.rows[:_HEADER_ROWS]))
    at = max(top, key=lambda index: _likeness_to_a_header(grid.padded(index)))
    titles, option = grid.padded(at), "player_column"
    unknown = [
        name
        for name in (*options.columns.values(), *options.player_columns)
        if headers.column_called(titles, name) is None
    ]
    sheet = _under(grid, at, options) or Sheet(grid, at, {}, options)
    listed = [text[:40] for text in titles[:20] if text]
    if unknown:
        cause = say(
            "There is no column {name}. The file has: {headers}.", name=unknown[0], headers=listed
        )
    elif row_per_player.has_results(sheet.roles):
        option = "match_column"
        cause = say(
            "The players and their results were found, but nothing tells the matches apart. "
            "Put a blank line between them, or name the column that does: --match-column NAME.",
            on_a_page=say(
                "The players and their results were found, but nothing tells the matches "
                "apart. "
                "Put a blank line between them, or set the column that does to “Match number”."
            ),
        )
    elif "player" in sheet.roles:
        option = "score_column"
        cause = say(
            "The players were found, but not their results. "
            "Name that column: --place-column, --score-column or --winner-column.",
            on_a_page=say(
                "The players were found, but not their results. "
                "Set that column to “Place”, “Score” or “Winner”."
            ),
        )
    elif row_per_player.fits(sheet.roles | {"player": 0}):
        cause = say(
            "The results were found, but not who played. Name that column: --player-column.",
            on_a_page=say(
                "The results were found, but not who played. Set that column to “Player”."
            ),
        )
    elif any(map(looks_like_a_date, titles)) or sum(map(looks_like_a_result, titles)) > 1:
        cause = say(
            "This table has no header. Add a first row that names each column, "
            "or name the columns by their letters: --player-column B.",
            on_a_page=say("This table has no header. Add a first row that names each column."),
        )
    else:
        cause = say(
            "No table of results was recognised under these headers: {headers}. Name the columns: "
            "--player-column, --match-column, and --place-column, --score-column or "
            "--winner-column. If each player has a column, list them: --player-columns A,B,C.",
            headers=listed,
            on_a_page=say(
                "No table of results was recognised under these headings: {headers}. "
                "Say what each column holds, in the list above it."
            ),
        )
    number = grid.rows[at][0]
    return BadFile(
        [Problem(grid.where(number), cause, number, option=option)], layout=sheet.layout()
    )


def _likeness_to_a_header(titles: Sequence[str]) -> tuple[int, int]:
    words = sum(bool(text) and not looks_like_a_result(text) for text in titles)
    return sum(map(bool, map(headers.role_of, titles))), words
