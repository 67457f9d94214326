"""Reads a roster: a spreadsheet with a column of names, or a plain list."""

import csv
import io
import re

from events.match.values import fold, read_name
from events.messages import say
from events.refusals import Malformed
from service.importing.files.grids import Grid
from service.importing.files.model import BadFile
from service.importing.files.reader import grids_in
from service.importing.files.sheets import headers

_NUMBERING = re.compile(r"^\d{1,4}(?:[.)]\s+|,\s*)")


def read_roster(data: bytes) -> list[str]:
    """Reads the names in a roster's file, or raises BadFile."""
    grids = [grid for grid in grids_in(data) if grid.rows]
    if not grids:
        raise _no_names()
    return _names(*(next(filter(None, map(_headed, grids)), None) or _plain(grids[0])))


def read_typed_roster(text: str) -> list[str]:
    """Reads a name from each line, with any comma in it, unless a table was pasted."""
    lines = text.strip().splitlines()
    if not lines or "\t" in text or _is_a_heading(lines[0]):
        return read_roster(text.encode()) if lines else []
    if listed := next((line for line in lines if _NUMBERING.sub("", line).count(",") > 1), None):
        raise BadFile.because(
            say("{text} reads like several names. Give one on each line.", text=listed)
        )
    csv.writer(quoted := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(zip(text.splitlines()))
    return read_roster(quoted.getvalue().encode())


def _is_a_heading(line: str) -> bool:
    cells = [cell.strip() for cell in re.split("[,;]", line)]
    return len(cells) > 1 and "player" in map(headers.role_of, cells)


def _names(grid: Grid, column: int, first: int) -> list[str]:
    names: dict[str, str] = {}
    for row, cells in grid.rows[first:]:
        if column < len(cells) and cells[column] and not headers.says(headers.TOTAL, cells[column]):
            try:
                name = read_name(_NUMBERING.sub("", cells[column], 1))
            except Malformed as error:
                raise BadFile([grid.problem(row, column, error.cause)]) from None
            if fold(name) in names:
                cause = say("{name} is listed twice. Give namesakes different names.", name=name)
                raise BadFile([grid.problem(row, column, cause)])
            names[fold(name)] = name
    if not names:
        raise _no_names()
    return list(names.values())


def _no_names() -> BadFile:
    return BadFile.because(say("There are no names in this. Give one on each line."))


def _headed(grid: Grid) -> tuple[Grid, int, int] | None:
    for index, (_, cells) in enumerate(grid.rows[:10]):
        for column, header in enumerate(cells):
            if headers.role_of(header) == "player":
                return grid, column, index + 1
    return None


def _plain(grid: Grid) -> tuple[Grid, int, int]:
    # With no header, the names must be the only column that holds more than numbers.
    worded = {
        column
        for _, cells in grid.rows
        for column, text in enumerate(cells)
        if text and not text.rstrip(".").isdigit()
    }
    if len(worded) != 1:
        raise BadFile.because(say("It is not clear which column holds the names. Head it Name."))
    return grid, worded.pop(), 0
