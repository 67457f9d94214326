"""Cells as text, from CSV and XLSX."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

from defusedxml import DefusedXmlException

from events.messages import Message, say
from service.importing.files import limits
from service.importing.files.model import BadFile, Problem

NumberedCells = tuple[int, list[str]]

_DELIMITERS = ",;\t|"
_GUARDED = re.compile(r"'+[=+\-@]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
# A formula that no spreadsheet has calculated yet: openpyxl would read it as blank.
_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Sequence[NumberedCells]
    """Those that hold anything, by number."""
    sheet: str | None = None
    usual_decimal: str | None = "."

    def where(self, row: int) -> Message:
        if self.sheet:
            return say("Sheet {sheet}, row {row}", sheet=self.sheet, row=row)
        return say("Row {row}", row=row)

    def problem(self, row: int, column: int, cause: Message, option: str | None = None) -> Problem:
        return Problem(
            say("{row}, column {column}", row=self.where(row), column=letter(column)),
            cause,
            row,
            letter(column),
            option,
        )


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def delimiters(text: str) -> list[str]:
    """The likeliest first."""
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        return [declared[1]]
    lines = text[:20_000].splitlines()[:50]
    return sorted(_DELIMITERS, key=lambda mark: -sum(mark in line for line in lines))


def csv_grid(text: str, delimiter: str, first: int | None = None) -> Grid:
    if first is None and text.count("\n") > 5 * limits.ROWS:
        raise limits.past(f"{limits.ROWS:,} rows")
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


def _despite_stray_quotes(text: str, delimiter: str) -> list[NumberedCells]:
    """A stray mark is harmless unless it runs on past its line, and takes other rows with it."""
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


def kept_rows(rows: Iterable[Sequence[str]]) -> list[NumberedCells]:
    kept: list[NumberedCells] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        texts = [(cell if cell.isascii() else _INVISIBLE.sub("", cell)).strip() for cell in row]
        cells += len(texts) + 1
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            kept.append((number, texts))
        if len(kept) > limits.ROWS:
            raise limits.past(f"{limits.ROWS:,} rows")
        if len(texts) > limits.COLUMNS or cells > limits.CELLS:
            raise limits.past(f"{limits.COLUMNS} columns and {limits.CELLS:,} cells")
    return kept


def xlsx_grids(data: bytes) -> list[Grid]:
    """The sheets that are not hidden."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(data))
    except BadFile:
        raise
    # openpyxl raises whatever the part that is damaged happens to cause.
    except Exception as error:
        if isinstance(error.__cause__ or error, DefusedXmlException):
            raise limits.has_entities() from None
        cause = say("This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.")
        raise BadFile.because(cause) from None


def _sheets(data: bytes) -> Iterator[Grid]:
    import openpyxl  # It takes longer to load than a CSV file takes to read.

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise limits.past("128 MiB unpacked")
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        uncalculated = sum(map(_scan, parts))
    books = [
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
        for values in ([True, False] if uncalculated else [True])
    ]
    for views in zip(*(book.worksheets for book in books), strict=True):
        if views[0].sheet_state == "visible":
            rows = zip(*map(_values, views), strict=True)
            yield Grid(kept_rows(_texts(*row) for row in rows), views[0].title)


def _scan(sheet: bytes) -> bool:
    """Refuses a long sheet before it is parsed, and says whether a formula lacks its value."""
    if sheet.count(b"</row>") > limits.ROWS and sheet.count(b"</v></c></row>") > limits.ROWS:
        raise limits.past(f"{limits.ROWS:,} rows")
    return b"</f>" in sheet and bool(_NO_VALUE.search(sheet))


def _values(sheet: Any) -> Iterable[Sequence[object]]:
    sheet.reset_dimensions()  # Some programs declare a size that leaves rows out.
    rows: Iterable[Sequence[object]] = sheet.iter_rows(values_only=True)
    return rows


def _texts(values: Sequence[object], formulas: Sequence[object] = ()) -> list[str]:
    if formulas:
        values = [f if v is None else v for v, f in zip(values, formulas, strict=True)]
    return list(map(as_text, values))


def as_text(value: object) -> str:
    if isinstance(value, float):
        # Four decimals, so that 1.234 cannot be taken for a thousand and more.
        return str(int(value)) if value.is_integer() else f"{Decimal(value):.4f}"
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value)
