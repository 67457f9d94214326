"""Cells as text, from XLSX, XLS and ODS.

calamine reads an error, and a formula that awaits its value, as an empty cell, and says nothing of
hidden rows. So an XLSX sheet's own XML is searched for those.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from html import unescape
from pathlib import PurePosixPath
from typing import Any

from defusedxml import ElementTree
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from events.messages import say
from service.importing.files import limits, sizes
from service.importing.files.grids import Grid, as_text, kept_rows
from service.importing.files.model import BadFile

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# No part of a pattern runs past the next "<", which keeps each search linear.
_CELL = rb'<(?:\w+:)?c (?=[^<>]*\br="([A-Z]{1,3})(\d{1,7})")'
_FORMULA = rb"<(?:\w+:)?f(?: [^<>]*)?(?:/>|>([^<]*)</(?:\w+:)?f>)"
_NO_VALUE = re.compile(
    _CELL
    + rb'(?![^<>]*t="str")[^<>]*>'
    + _FORMULA
    + rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</(?:\w+:)?c>"
)
_ERROR = re.compile(
    _CELL + rb'(?=[^<>]*t="e")[^<>]*>\s*(?:' + _FORMULA + rb")?\s*<(?:\w+:)?v>(#[^<]*)<"
)
_HIDDEN = re.compile(rb'<(?:\w+:)?row (?=[^<>]*hidden="(?:1|true)")[^<>]*?\br="(\d{1,7})"')


def is_a_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def xlsx_grids(data: bytes) -> list[Grid]:
    """Reads the sheets that are not hidden, of any kind of workbook."""
    try:
        return list(_sheets(data))
    except (BadFile, KeyboardInterrupt):
        raise
    except BaseException:  # A damaged file can make calamine panic, which is no Exception.
        cause = say("This workbook is damaged, or has a password. Save it again as XLSX or CSV.")
        raise BadFile.because(cause) from None


def _sheets(data: bytes) -> Iterator[Grid]:
    parts, from_1904 = _xml_of_each_sheet(data) if data.startswith(_ZIP) else ({}, False)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            continue
        xml = parts.get(about.name, b"")
        sheet = book.get_sheet_by_name(about.name)
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        _show_unusable_cells(cells, xml)
        sizes.require_few_merged(merged := sheet.merged_cell_ranges or (), len(cells))
        for (top, left), (bottom, right) in merged:
            _fill(cells, top, left, bottom, right)
        hidden = frozenset(map(int, _HIDDEN.findall(xml) if b"hidden=" in xml else ()))
        rows = kept_rows(list(map(as_text, row)) for row in cells)
        yield Grid(rows, about.name, hidden=hidden, from_1904=from_1904)


def _xml_of_each_sheet(data: bytes) -> tuple[dict[str, bytes], bool]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise limits.past("128 MiB unpacked")
        names = (name for name in archive.namelist() if name.endswith((".xml", ".rels")))
        parts = {PurePosixPath(name).name: archive.read(name) for name in names}
    if any(b"<!ENTITY" in part for part in parts.values()):
        raise limits.has_entities()
    book = parts.get("workbook.xml", b"")
    files = {
        link["Id"]: PurePosixPath(link["Target"]).name
        for link in _elements("Relationship", parts.get("workbook.xml.rels", b""))
    }
    visible = (one for one in _elements("sheet", book) if one.get("state", "visible") == "visible")
    sheets = {one["name"]: parts.get(files[one["id"]], b"") for one in visible}
    sizes.require_small(sheets.values(), parts.get("sharedStrings.xml", b""))
    sizes.require_few_repeats(parts.get("content.xml", b""))
    return sheets, bool(re.search(rb'date1904="(1|true)"', book))


def _elements(tag: str, xml: bytes) -> Iterator[dict[str, str]]:
    found = ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}") if xml else ()
    return ({name.rpartition("}")[2]: value for name, value in one.items()} for one in found)


def _show_unusable_cells(cells: list[list[Any]], xml: bytes) -> None:
    """Gives each its text, so that a reader who needs it does not take it for blank."""
    formulas = _NO_VALUE.findall(xml) if re.search(rb"[<:]f[ >]", xml) else ()
    errors = [(c, r, text) for c, r, _, text in _ERROR.findall(xml)] if b't="e"' in xml else ()
    for letters, number, text in [*((c, r, b"=" + text) for c, r, text in formulas), *errors]:
        row, column = int(number) - 1, sizes.column_number(letters) - 1
        if (row + 1) * (column + 1) > limits.CELLS:
            raise limits.too_wide()
        if row < limits.ROWS and column < limits.COLUMNS:
            cells += ([] for _ in range(row + 1 - len(cells)))
            cells[row] += [""] * (column + 1 - len(cells[row]))
            cells[row][column] = unescape(text.decode())


def _fill(cells: list[list[Any]], top: int, left: int, bottom: int, right: int) -> None:
    # A merged cell holds for each of its rows. Only a number holds across, as text is a title.
    if top >= len(cells) or left >= len(cells[top]):
        return
    value = cells[top][left]
    for row in cells[top : bottom + 1]:
        last = min(right if isinstance(value, int | float) else left, len(row) - 1)
        row[left : last + 1] = [value] * (last + 1 - left)
