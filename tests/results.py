"""A small league, and ways to save it."""

import csv
import io

import openpyxl

from tests.logs import ROOT

FORMS = sorted((ROOT / "tests/data/league").iterdir())
CLEAN = (ROOT / "tests/data/league/clean.csv").read_bytes()
HEADER, *ROWS = csv.reader(CLEAN.decode().splitlines())
TABLE = [(1, "Ana", 150), (1, "Ben", 150), (3, "Cho", 116.67), (4, "Dee", 100), (5, "민준", 33.33)]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def brief(rows):
    return [(row["rank"], row["player"], row["points"]) for row in rows]
