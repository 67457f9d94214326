"""Input that is small, and would cost much if it were taken as it comes."""

import io
import zipfile

from tests.support.logs import ROOT, as_file, claim, dispute, ruling, start
from tests.support.results import as_xlsx

SHEET = "xl/worksheets/sheet1.xml"


def voiding(challenge, plays=5_000, ranges=2_400, times=100):
    fouls = [claim("Ana", as_="wrong", irregular=True)] * (plays - 1)
    changes = [{"void": 2, "through": plays}] * ranges
    event = ruling(changes=changes) if challenge == "ruling" else dispute(2, changes=changes)
    return as_file([start(), *fouls, *[event] * times]).replace(b" ", b"")


def unknown_types(lines=5_000):
    return as_file([start(), *[{"type": "x" * 1_500}] * lines])


def changed(workbook, part, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts.setdefault(part, b"")
    parts[part] = parts[part].replace(old, new, 1)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbooks():
    """Each unpacks to a few megabytes at most, and is past a limit or damaged."""
    small = as_xlsx(Sheet=[["Ana", "Ben"], [10, 20]])

    def with_rows(xml, workbook=small):
        return changed(workbook, SHEET, b"<sheetData>", b"<sheetData>" + xml)

    shared = b'<row r="9">' + b'<c t="s"><v>0</v></c>' * 400 + b"</row>"
    text = b"<sst><si><t>%s</t></si></sst>" % (b"A" * 1_000_000)
    long_text = changed(small, "xl/sharedStrings.xml", b"", text)
    merged = b"</sheetData><mergeCells>" + b'<mergeCell ref="A1:SF9999"/>' * 50_000
    ods = (ROOT / "tests/data/workbooks/league.ods").read_bytes()
    many = b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
    many += b'table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    texts = many.replace(b"1000000", b"3000").partition(b"office:")[0]
    texts += b'office:value-type="string"><text:p>%s</text:p></table:table-cell>' % (b"A" * 2_000)
    texts += b"</table:table-row></table:table>"
    return {
        "cells that never close": with_rows(b'<c r="AA1" t="e" ' * 300_000 + b"<f>"),
        "a far cell first": with_rows(b'<row r="999999"><c r="ZZ999999"><v>1</v></c></row>'),
        "one low cell": with_rows(b'<row r="1048576"><c r="Z1048576"><v>1</v></c></row>'),
        "single quotes": with_rows(b"<row r='60000'><c r='SF60000'><v>1</v></c></row>"),
        "a repeated text": changed(ods, "content.xml", b"</table:table>", texts),
        "a long shared text": with_rows(shared * 100, long_text),
        "merged cells": changed(small, SHEET, b"</sheetData>", merged + b"</mergeCells>"),
        "repeated rows": changed(
            ods, "content.xml", b"</table:table>", many + b"</table:table-row></table:table>"
        ),
    }


def commas():
    return b"," * (32 * 2**20)
