"""Writes standings and results as CSV, XLSX and JSON."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import msgspec

from events.formats.tables import as_people_read_it
from events.league.outcomes import Outcome
from events.match.values import as_number
from events.messages import Message, say
from service.importing.files.names import ANONYMOUS

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}

HEADINGS = {
    "rank": say("Rank"),
    "player": say("Player"),
    "points": say("Points"),
    "mean": say("Points a match"),
    "played": say("Played"),
    "wins": say("Wins"),
    "draws": say("Draws"),
    "rating": say("Rating"),
    "qualifying_rank": say("Qualifying rank"),
    "match": say("Match number"),
    "date": say("Date"),
    "game": say("Game"),
    "place": say("Place"),
    "score": say("Score"),
    "lowest_wins": say("Lowest wins"),
}
TITLES = {
    "standings": say("Standings"),
    "qualifying-standings": say("Qualifying standings"),
    "results": say("Results"),
}

_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f\ufffe\uffff]')
# XLSX writes what XML cannot hold as `_xFFFF_`, so a name that looks like that is escaped too.
_NOT_IN_XML = re.compile(r"[\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True, slots=True)
class Export:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    league: str = ""
    day: date | None = None

    def file_name(self, form: str, title: str | None = None) -> str:
        words = (self.league, title or self.title, str(self.day or ""))
        return f"{_NOT_IN_A_FILE_NAME.sub('-', ' '.join(filter(None, words))).lstrip('. ')}.{form}"

    def worded(self, wording: Callable[[Message], str]) -> "Export":
        """Gives the header as people read it. The reader of files knows these words too."""
        header = [wording(HEADINGS[key]) if key in HEADINGS else key for key in self.header]
        return replace(self, header=header)

    def write(self, form: str) -> bytes:
        return {"csv": self._csv, "xlsx": self._xlsx, "json": self._json}[form]()

    def _csv(self) -> bytes:
        # Without the byte-order mark, Korean Excel reads UTF-8 as CP949.
        text = io.StringIO()
        csv.writer(text).writerows([self.header, *(map(_guarded, row) for row in self.rows)])
        return text.getvalue().encode("utf-8-sig")

    def _xlsx(self) -> bytes:
        import openpyxl  # It takes longer to load than a CSV file takes to write.
        from openpyxl.cell import WriteOnlyCell

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet(self.title)
        sheet.freeze_panes = "A2"
        book.properties.title = _for_xml(self.file_name("").rstrip("."))

        def as_cell(value: Any) -> Any:
            value = _for_xml(value) if isinstance(value, str) else value
            if not (isinstance(value, str) and value.startswith(("=", "#"))):
                return value
            text = WriteOnlyCell(sheet, value)
            text.data_type = "s"  # Else it is written as a formula or an error.
            return text

        for row in (self.header, *self.rows):
            sheet.append(list(map(as_cell, row)))
        book.save(file := io.BytesIO())
        return file.getvalue()

    def _json(self) -> bytes:
        rows = [dict(zip(self.header, row, strict=True)) for row in self.rows]
        return msgspec.json.encode({self.title: rows})


def _for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _guarded(value: Any) -> Any:
    # An apostrophe keeps a spreadsheet from running a name such as `=1+1`.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def standings_export(rows: Sequence[Mapping[str, Any]], stage: str | None = None) -> Export:
    header = ["rank", "player", "points", "played", "wins"]
    header += [key for key in ("rating", "mean") if rows and key in rows[0]]
    header += ["qualifying_rank"] if stage == "final" else []
    header += ["draws"] * any(row.get("draws") for row in rows)
    title = "qualifying-standings" if stage == "qualifying" else "standings"
    return Export(title, header, [[row[key] for key in header] for row in as_people_read_it(rows)])


def results_export(outcomes: Sequence[Outcome], names: Mapping[str, str]) -> Export:
    header = ("match", "date", "game", "player", "place", "score", "lowest_wins", "tablelog_id")
    has_sides = any(finish.side for outcome in outcomes for finish in outcome.finishes)
    rows = [
        (
            outcome.match,
            outcome.played and outcome.played.isoformat(" ").removesuffix(" 00:00:00"),
            outcome.game,
            names[finish.player] if finish.player else "Anonymous",
            finish.place or "DNF",
            None if finish.score is None else as_number(finish.score),
            "yes" if outcome.lowest_wins else None,
            finish.player or ANONYMOUS,
            *[finish.side] * has_sides,
        )
        for outcome in outcomes
        for finish in outcome.finishes
    ]
    return Export("results", (*header, *["tablelog_side"] * has_sides), rows)
