"""What a workbook can hold that a CSV file cannot."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.support.logs import ROOT
from tests.support.results import TABLE, days, places, problems, table_of

ROWS = [["Date", "Ana", "Ben"], [date(2026, 3, 5), 30, 20], [date(2026, 3, 12), 10, 20]]
BOTH = [{"Ana": 1, "Ben": 2}, {"Ana": 2, "Ben": 1}]


def workbook(rows=ROWS, change=lambda sheet: None, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, *replacements):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = [["Match", "Player", "Place"], [1, "Ana", 1], [None, "Ben", None], [None, "Cho", 3]]

    data = workbook(rows, lambda sheet: [sheet.merge_cells(cells) for cells in ("A2:A4", "C2:C3")])

    assert places(data) == [{"Ana": 1, "Ben": 1, "Cho": 3}]


def test_hidden_rows_are_asked_about():
    data = workbook(change=lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True))

    assert "Rows are hidden" in str(problems(data)[0])
    assert places(data, hidden_rows="count") == BOTH
    assert places(data, hidden_rows="skip") == BOTH[:1]


@pytest.mark.parametrize("first", [date(2026, 3, 5), 44624])
def test_dates_are_counted_from_1904_where_the_workbook_says_so(first):
    data = workbook([ROWS[0], [first, 30, 20]], epoch=CALENDAR_MAC_1904)

    assert days(data) == ["2026-03-05"]


@pytest.mark.parametrize(("cell", "says"), [("=5+5", "not calculated yet"), ("#REF!", "#REF!")])
def test_a_formula_without_a_value_is_named_and_not_taken_for_blank(cell, says):
    [problem] = problems(workbook([*ROWS, [date(2026, 3, 19), cell, 20]]))

    assert (problem.row, problem.column) == (4, "B")
    assert says in str(problem)


def test_a_strict_workbook_is_read():
    strict = rewritten(
        workbook(),
        (b"schemas.openxmlformats.org/spreadsheetml/2006/", b"purl.oclc.org/ooxml/spreadsheetml/"),
        (
            b"schemas.openxmlformats.org/officeDocument/2006/relationships",
            b"purl.oclc.org/ooxml/officeDocument/relationships",
        ),
    )

    assert places(strict) == BOTH


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbooks_give_the_same_table(kind):
    assert table_of((ROOT / f"tests/data/workbooks/league.{kind}").read_bytes()) == TABLE


def stored(name):
    return (ROOT / "tests/data/workbooks" / name).read_bytes()


@pytest.mark.parametrize("name", ["error-cell.ods", "error-cell.xls", "error-beside-a-chart.xlsx"])
def test_an_error_is_named_in_any_workbook(name):
    [problem] = problems(stored(name))

    assert (problem.row, problem.column) == (2, "B")


@pytest.mark.parametrize(
    "name", ["hidden-row.ods", "hidden-row.xls", "hidden-row-beside-a-chart.xlsx"]
)
def test_a_hidden_row_is_asked_about_in_any_workbook(name):
    counted, skipped = (places(stored(name), hidden_rows=how) for how in ("count", "skip"))

    assert "Rows are hidden" in str(problems(stored(name))[0])
    assert skipped == counted[1:]


def test_a_merged_tie_holds_in_ods():
    assert places(stored("merged-tie.ods"))[0] == {"Ana": 1, "Ben": 1, "Cy": 3}
