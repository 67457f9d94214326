"""Finds the table in a CSV file or a workbook, and which shape it has."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from events.match.errors import Malformed
from events.match.values import fold
from events.messages import say
from service.importing.files import headers, row_per_match, row_per_player
from service.importing.files.dates import looks_like_a_date
from service.importing.files.grids import Grid, csv_grid, delimiters, xlsx_grids
from service.importing.files.model import BadFile, Options, Problem, Reading
from service.importing.files.numbers import looks_like_a_result, looks_like_a_score
from service.importing.files.sheet import Sheet, cell

_HEADER_ROWS = 50
_NUMBERED = re.compile(r"(game|match|g|#|경기|게임)? ?\d{1,4}([.,]0)? ?(경기|게임|판)?", re.I)


class _Found(NamedTuple):
    sheet: Sheet
    shape: Callable[[Sheet], None]

    def read(self) -> Reading:
        try:
            self.shape(self.sheet)
        except Malformed as error:
            raise BadFile([Problem("The header", error.cause)]) from None
        return self.sheet.reading


def read_csv(text: str, options: Options) -> Reading:
    marks = delimiters(text)
    mark = next((m for m in marks if _find(csv_grid(text, m, first=300), options)), marks[0])
    return read_grid(csv_grid(text, mark), options)


def read_grid(grid: Grid, options: Options) -> Reading:
    if not (found := _find(grid, options)):
        raise _not_recognised(grid)
    return found.read()


def read_xlsx(data: bytes, options: Options) -> Reading:
    grids = xlsx_grids(data)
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
        return first
    tables = [found for grid in grids if (found := _find(grid, options))]
    if len(tables) > 1:
        cause = say(
            "Several sheets may hold results: {names}. Say which: --sheet NAME, once for each.",
            names=_titles([table.sheet.grid for table in tables]),
        )
        raise BadFile.because(cause, "sheet")
    if not tables:
        raise _not_recognised(max(grids, key=lambda grid: len(grid.rows), default=Grid([])))
    return tables[0].read()


def _titles(grids: Sequence[Grid]) -> list[str | None]:
    return [grid.sheet for grid in grids]


def _find(grid: Grid, options: Options) -> _Found | None:
    """The header is the first row that names a shape, else the last one before the numbers."""
    last = None
    above_the_numbers = True
    for index, (_, cells) in enumerate(grid.rows[:_HEADER_ROWS]):
        roles = headers.roles_in(cells, options.columns)
        numbers = sum(map(looks_like_a_score, cells))
        above_the_numbers &= not (last and sum(map(looks_like_a_result, cells)) > 1)
        if roles is None:
            continue
        if options.order_by == "score" and "player" in roles:
            roles.pop("place", None)
        sheet = Sheet(grid, index, roles, options)
        _tell_match_from_game(sheet)
        if row_per_player.fits(roles) and not options.player_columns:
            return _Found(sheet, row_per_player.read)
        if (
            row_per_match.place_columns(sheet.header, roles)
            and not numbers
            and not _is_a_match(grid, index)
        ):
            return _Found(sheet, row_per_match.read_by_place)
        if above_the_numbers and sum(map(bool, cells)) > 1 and not numbers:
            last = last if any(map(looks_like_a_date, cells)) else sheet
    if last and row_per_match.player_columns(last):
        return _Found(last, row_per_match.read_by_player)
    return None


def _is_a_match(grid: Grid, index: int) -> bool:
    """Then `1st, 2nd` is a match under the players' names, and no header."""
    (_, cells), *below = grid.rows[index : index + 2]
    places = [column for column, text in enumerate(cells) if headers.place_named(text)]
    under = [text for row in below for column in places if (text := cell(row, column))]
    is_the_last_row = index > 0 and not below
    dated = any(map(looks_like_a_date, cells))
    return dated or is_the_last_row or (bool(under) and all(map(looks_like_a_result, under)))


def _tell_match_from_game(sheet: Sheet) -> None:
    """`Game` can head the matches' numbers, and not the game's name."""
    roles = sheet.roles
    if "game" in roles and "match" not in roles and "game" not in sheet.options.columns:
        values = set(sheet.column(roles["game"])) - {""}
        if values and all(_NUMBERED.fullmatch(value) for value in values):
            roles["match"] = roles.pop("game")


def _not_recognised(grid: Grid) -> BadFile:
    if not grid.rows:
        return BadFile.because(say("The file is empty. Choose one with results in it."))
    number, cells = max(grid.rows[:_HEADER_ROWS], key=lambda row: sum(map(bool, row[1])))
    cause = say(
        "No table of results was recognised under these headers: {headers}. Name the columns: "
        "--player-column, --match-column, and --place-column, --score-column or --winner-column. "
        "If each player has a column, list them: --player-columns A,B,C.",
        headers=[text[:40] for text in cells[:20] if text],
    )
    return BadFile([Problem(grid.where(number), cause, number, option="player_column")])
