"""Finds the table in a CSV file or a workbook, and reads it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files.grids import Grid, csv_grid, delimiters
from service.importing.files.model import BadFile, Options, Problem, Reading
from service.importing.files.sheets import doubts, grouping, matches, totals
from service.importing.files.sheets.headers import names_a_seat, place_named, role_of
from service.importing.files.sheets.mapping import Mapping
from service.importing.files.sheets.proposal import propose
from service.importing.files.sheets.sheet import FIGURES, Kind, Sheet, kind_of
from service.importing.files.workbooks import workbook_grids

HIDDEN_ROWS, ZEROS = ("count", "skip"), ("absent", "score")
_HEADER_ROWS, _HEADERS_TRIED, _ROWS_TRIED = 50, 6, 300


def read_csv(text: str, options: Options) -> Reading:
    marks = delimiters(text)
    fitting = (m for m in marks if _header_of(csv_grid(text, m, first=_ROWS_TRIED), options)[1])
    return read_grid(csv_grid(text, next(fitting, marks[0])), options)


def read_workbook(data: bytes, options: Options) -> Reading:
    every = workbook_grids(data)
    if options.hidden_rows == "skip":
        every = [replace(g, rows=[row for row in g.rows if row[0] not in g.hidden]) for g in every]
    grids = {fold(grid.sheet or ""): grid for grid in every if grid.rows}
    if missing := [name for name in options.sheet if fold(name) not in grids]:
        names = [grid.sheet for grid in grids.values()]
        cause = say("{name} is no sheet. There are: {names}.", name=missing[0], names=names)
        raise BadFile.because(cause, "sheet")
    chosen = [grids.pop(key) for key in dict.fromkeys(map(fold, options.sheet))]
    rest = [grid for grid in grids.values() if _header_of(grid, options)[1]]
    if len(likely := rest or [*grids.values()] or [Grid([])]) > 1 and not chosen:
        cause = say("Several sheets may hold results: {names}.", names=[g.sheet for g in likely])
        raise BadFile.because(cause, "sheet")
    first, *others = (read_grid(grid, options) for grid in chosen or likely)
    for other in others:
        first.matches += other.matches
        first.problems += other.problems
        first.notices += other.notices
    first.other_sheets = [grid.sheet or "" for grid in rest if chosen]
    return first


def read_grid(grid: Grid, options: Options) -> Reading:
    if not grid.rows:
        raise BadFile.because(say("The file is empty. Choose one with results in it."))
    sheet = Sheet(grid, _header_of(grid, options)[0], options)
    if isinstance(mapping := _mapped(sheet), Problem):
        raise BadFile([mapping], layout=sheet.layout())
    reading, reader = sheet.reading, matches.MatchReader(mapping)
    groups = grouping.groups(mapping, totals.rows_of_results(sheet))
    for group in groups:
        reader.fill(group)
    groups = [group for group in groups if group.match.entries]
    reading.matches = [group.match for group in groups]
    _drop_sides_that_finish_apart(sheet)
    reading.problems += doubts.about_the_rows(sheet, groups, mapping.has_a_row_for_each_side)
    # A wrong mapping makes many cells look wrong, so its questions come alone.
    for check in (doubts.about_unread_columns, doubts.about_the_players):
        reading.problems = list(check(sheet, groups)) or reading.problems
    reading.layout = sheet.layout()
    return reading


def _drop_sides_that_finish_apart(sheet: Sheet) -> None:
    """Drops a proposed column of sides if most partners finish apart, as a team's drivers do."""
    if (column := sheet.one("side")) and not column.is_stated:
        sides = [side for match in sheet.reading.matches for side in match.sides if side[1:]]
        if 2 * sum(len({e.decided_by for e in side} - {None}) > 1 for side in sides) > len(sides):
            column.holds = ""
            for entry in (entry for match in sheet.reading.matches for entry in match.entries):
                entry.side = None


def _mapped(sheet: Sheet) -> Mapping | Problem:
    """Obeys what is stated, and proposes the rest."""
    for name, role, is_exact, _ in sheet.options.stated:
        if not (column := sheet.called(name)):
            has = [one.title[:40] or sheet.name_for(one) for one in sheet.columns[:20]]
            return Problem("", say("{missing} is no column. Use: {has}.", missing=name, has=has))
        column.holds, column.of, column.is_stated, column.is_exact = *role, True, is_exact
    propose(sheet)
    try:
        return (mapping := Mapping(sheet)).lack() or mapping
    except Malformed as error:
        return Problem(say("The header"), error.cause)


def _header_of(grid: Grid, options: Options) -> tuple[int, bool]:
    """Finds the header's index, and says whether the table under it can be read."""
    tried = []
    for index in islice(_candidates(grid, options), _HEADERS_TRIED) if grid.rows else ():
        tried.append(index)
        top = replace(grid, rows=grid.rows[: index + _ROWS_TRIED])
        if isinstance(_mapped(Sheet(top, index, options)), Mapping):
            return index, True
    return next(iter(tried), -1), False


def _candidates(grid: Grid, options: Options) -> Iterator[int]:
    """Gives the rows that have a header's words, and then the likeliest above the figures."""
    if options.no_header or options.header_row:
        yield sum(number <= (options.header_row or 0) for number, _ in grid.rows) - 1
        return
    stated, likeness, is_above = {fold(one.column) for one in options.stated}, {-1: (0, 0, 0)}, True
    for index, (_, cells) in enumerate(grid.rows[: min(len(grid.rows) - 1, _HEADER_ROWS) or 1]):
        columns = Sheet(replace(grid, rows=grid.rows[index : index + 20]), 0, options).columns
        titled = [one for one in columns if one.title]
        others = [c for c in titled if not (role_of(c.title) or names_a_seat(c.title))]
        others = [c for c in others if c.kind is Kind.NUMBER or not place_named(c.title)]
        names = {text for one in columns if one.kind is Kind.WORDS for text in one.filled}
        unlike = sum(one.kind in FIGURES and kind_of(one.title) not in FIGURES for one in titled)
        like = sum(kind_of(one.title) in FIGURES for one in others)
        like += sum(one.title in names and one.kind not in FIGURES for one in others)
        runs_down = "player" in map(role_of, cells) or (all(cells[1:]) and not cells[0])
        if like > unlike and not runs_down:
            is_above &= len(likeness) == 1
        elif titled[1:]:
            if len(titled) - len(others) > 1 or stated.intersection(map(fold, cells)):
                yield index
            if is_above:
                likeness[index] = unlike, len(titled), index if unlike else -index
    yield max(likeness, key=likeness.__getitem__)
