"""Cells as text, and reading them from CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby, islice

from events.messages import Message, say
from service.importing.files import limits
from service.importing.files.model import BadFile, Problem

Row = tuple[int, list[str]]
"""Its number, and its cells."""

_DELIMITERS = ",;\t|"
_GUARDED = re.compile(r"'+[=+\-@]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Sequence[Row]
    """Those that hold anything."""
    sheet: str | None = None
    usual_decimal: str | None = "."
    hidden: frozenset[int] = frozenset()
    """The numbers of a workbook's hidden rows."""
    from_1904: bool = False
    """Whether the workbook counts its days from 1904, as old Macs did."""

    def where(self, row: int) -> Message:
        if self.sheet:
            return say("Sheet {sheet}, row {row}", sheet=self.sheet, row=row)
        return say("Row {row}", row=row)

    def cell(self, row: int, column: int) -> Message:
        return say("{row}, column {column}", row=self.where(row), column=letter(column))

    def problem(self, row: int, column: int, cause: Message, option: str | None = None) -> Problem:
        return Problem(self.cell(row, column), cause, row, letter(column), option)


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def delimiters(text: str) -> list[str]:
    """Lists the possible delimiters, the likeliest first."""
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        return [declared[1]]
    lines = text[:20_000].splitlines()[:50]
    return sorted(_DELIMITERS, key=lambda mark: -sum(mark in line for line in lines))


def csv_grid(text: str, delimiter: str, first: int | None = None) -> Grid:
    if first is None and text.count("\n") > 5 * limits.ROWS:
        raise limits.too_long()
    if text.count(delimiter) > limits.CELLS:
        raise limits.too_wide()
    try:
        rows = kept_rows(islice(_cells(text, delimiter, strict=first is None), first))
    except csv.Error:
        rows = _despite_stray_quotes(text, delimiter)
    # Where semicolons part the cells, the decimal mark is as likely a comma.
    return Grid(rows, usual_decimal=None if delimiter == ";" else ".")


def _cells(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    # An export puts an apostrophe before what a spreadsheet would take for a formula.
    return (
        ([cell[1:] if _GUARDED.match(cell) else cell for cell in row] for row in rows)
        if "'" in text
        else rows
    )


def _despite_stray_quotes(text: str, delimiter: str) -> list[Row]:
    # A stray mark is harmless unless it runs on past its line, and takes other rows with it.
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in _cells(text, delimiter, strict=False):
            if any("\n" in cell for cell in row):
                break
            rows.append(row)
        else:
            return kept_rows(rows)
    cause = say("A quotation mark is opened and never closed. Close or remove it.")
    raise BadFile([Problem(say("Row {row}", row=len(rows) + 1), cause, len(rows) + 1)])


def kept_rows(rows: Iterable[Sequence[str]]) -> list[Row]:
    kept: list[Row] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        texts = [(cell if cell.isascii() else _INVISIBLE.sub("", cell)).strip() for cell in row]
        cells += len(texts) + 1
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            kept.append((number, texts))
        if len(kept) > limits.ROWS:
            raise limits.too_long()
        if len(texts) > limits.COLUMNS or cells > limits.CELLS:
            raise limits.too_wide()
    return kept


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # Four decimals, so that 1.234 cannot be taken for a thousand and more.
        return str(int(value)) if value.is_integer() else f"{Decimal(value):.4f}"
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value)


def blocks(rows: Sequence[Row]) -> list[list[Row]]:
    """Splits rows where there is a blank line."""
    runs = groupby(enumerate(rows), lambda pair: pair[1][0] - pair[0])
    return [[row for _, row in run] for _, run in runs]
