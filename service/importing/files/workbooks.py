"""Cells as text, from XLSX, XLS and ODS.

calamine reads an error, and a formula that awaits its value, as an empty cell. It says nothing of
hidden rows, nor of merged cells in ODS. So each kind of workbook is searched for those.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from html import unescape
from typing import Any

import xlrd
from defusedxml import ElementTree
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from events.messages import say
from service.importing.files import limits, sizes
from service.importing.files.grids import Grid, as_text, kept_rows
from service.importing.files.model import BadFile
from service.importing.files.sizes import Overlooked

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# No part of a pattern runs past the next "<", which keeps each search linear.
_CELL = rb'<(?:\w+:)?c (?=[^<>]*\br="([A-Z]{1,3})(\d{1,7})")'
_FORMULA = rb"<(?:\w+:)?f(?: [^<>]*)?(?:/>|>([^<]*)</(?:\w+:)?f>)"
_EMPTY = rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</(?:\w+:)?c>"
_NO_VALUE = re.compile(_CELL + rb'(?![^<>]*t="str")[^<>]*>' + _FORMULA + _EMPTY)
_ERROR = re.compile(_CELL + rb'(?=[^<>]*t="e")[^<>]*>\s*(?:%s)?\s*<(?:\w+:)?v>(#[^<]*)<' % _FORMULA)
_HIDDEN = re.compile(rb'<(?:\w+:)?row (?=[^<>]*hidden="(?:1|true)")[^<>]*?\br="(\d{1,7})"')


def is_a_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_grids(data: bytes) -> list[Grid]:
    """Reads the sheets that are not hidden, of any kind of workbook."""
    try:
        return list(_sheets(data))
    except (BadFile, KeyboardInterrupt):
        raise
    except BaseException:  # A damaged file can make calamine panic, which is no Exception.
        cause = say("This workbook is damaged, or has a password. Save it again as XLSX or CSV.")
        raise BadFile.because(cause) from None


def _sheets(data: bytes) -> Iterator[Grid]:
    overlooked, from_1904 = _in_a_zip(data) if data.startswith(_ZIP) else _in_xls(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = (one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible)
    for name in visible:
        sheet, own = book.get_sheet_by_name(name), overlooked.get(name, Overlooked())
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        for (row, column), text in own.unusable.items():
            sizes.require_room((row + 1) * (column + 1))
            cells += ([] for _ in range(row + 1 - len(cells)))
            cells[row] += [""] * (column + 1 - len(cells[row]))
            cells[row][column] = text
        sizes.require_few_merged(merged := sheet.merged_cell_ranges or own.merged, len(cells))
        for (top, left), (bottom, right) in merged:
            _fill(cells, top, left, bottom, right)
        rows = kept_rows(list(map(as_text, row)) for row in cells)
        yield Grid(rows, name, hidden=frozenset(own.hidden), from_1904=from_1904)


def _in_xls(data: bytes) -> tuple[dict[str, Overlooked], bool]:
    # xlrd prints its warnings unless it is given somewhere else to put them.
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), formatting_info=True)
    found = {sheet.name: Overlooked() for sheet in book}
    for sheet, own in zip(book, found.values(), strict=True):
        own.hidden += (row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)
        cells = ((r, c, cell) for r, row in enumerate(sheet) for c, cell in enumerate(row))
        errors = ((r, c, cell.value) for r, c, cell in cells if cell.ctype == xlrd.XL_CELL_ERROR)
        own.unusable |= {(r, c): xlrd.error_text_from_code[code] for r, c, code in errors}
    return found, bool(book.datemode)


def _in_a_zip(data: bytes) -> tuple[dict[str, Overlooked], bool]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes.require_room(text=sum(part.file_size for part in archive.infolist()))
        parts = {n: archive.read(n) for n in archive.namelist() if n.endswith((".xml", ".rels"))}
    if any(b"<!ENTITY" in part for part in parts.values()):
        raise limits.has_entities()
    if not (book := parts.get("xl/workbook.xml")):
        return sizes.in_ods(parts["content.xml"]), False
    links = _elements("Relationship", parts["xl/_rels/workbook.xml.rels"])
    files = {one["Id"]: posixpath.join("xl", one["Target"]).lstrip("/") for one in links}
    shown = (one for one in _elements("sheet", book) if one.get("state", "visible") == "visible")
    sheets = {one["name"]: parts[files[one["id"]]] for one in shown}
    sizes.require_small(sheets.values(), parts.get("xl/sharedStrings.xml", b""))
    from_1904 = bool(re.search(rb'date1904="(1|true)"', book))
    return {name: _in_xlsx(xml) for name, xml in sheets.items()}, from_1904


def _elements(tag: str, xml: bytes) -> Iterator[dict[str, str]]:
    found = ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}")
    return ({name.rpartition("}")[2]: value for name, value in one.items()} for one in found)


def _in_xlsx(xml: bytes) -> Overlooked:
    formulas = _NO_VALUE.findall(xml) if re.search(rb"[<:]f[ >]", xml) else ()
    errors = [(c, r, text) for c, r, _, text in _ERROR.findall(xml)] if b't="e"' in xml else ()
    cells = [*((c, r, b"=" + text) for c, r, text in formulas), *errors]
    texts = {(int(r) - 1, sizes.column_number(c) - 1): unescape(t.decode()) for c, r, t in cells}
    return Overlooked(texts, list(map(int, _HIDDEN.findall(xml) if b"hidden=" in xml else ())))


def _fill(cells: list[list[Any]], top: int, left: int, bottom: int, right: int) -> None:
    # A merged cell holds for each of its rows. Only a number holds across, as text is a title.
    if top >= len(cells) or left >= len(cells[top]):
        return
    value = cells[top][left]
    for row in cells[top : bottom + 1]:
        last = min(right if isinstance(value, int | float) else left, len(row) - 1)
        row[left : last + 1] = [value] * (last + 1 - left)
