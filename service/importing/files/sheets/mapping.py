"""The seats that a sheet's roles make, and what they still lack."""

from collections import Counter
from dataclasses import dataclass, field

from events.messages import say
from service.importing.files.grids import Row, blocks
from service.importing.files.model import Problem
from service.importing.files.names import name_in
from service.importing.files.numbers import both_scores, is_a_mark, looks_like_a_score
from service.importing.files.roles import (
    FINISHERS,
    NAMED_BY_THEIR_HEADERS,
    NAMES,
    NUMBERING,
    OF_A_SEAT,
)
from service.importing.files.sheets.headers import A_MATCH, TALLY, owner_of, says
from service.importing.files.sheets.sheet import Column, Kind, Sheet

RESULTS = ("place", "score", "winner", "outcome", "cards_left")
_TOTALS = say("These look like totals. Import each match instead.")


@dataclass(slots=True, eq=False)
class Seat:
    """Where one side's names and its result are in a row. A header can give `name` or `place`."""

    label: str = ""
    names: list[Column] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)
    name: str | None = None
    place: int | None = None
    row: Row | None = None
    """Its own row, where that is not the match's."""


class Mapping:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.meaning = meaning_of(sheet, sheet.holding(*NAMED_BY_THEIR_HEADERS))
        seats: dict[str, Seat] = {}
        for column in sheet.holding(*NAMES):
            place = int(column.of) if column.holds in FINISHERS else None
            seats.setdefault(column.of, Seat(column.of, place=place)).names.append(column)
        for column in sheet.holding("results"):
            seats[column.of] = Seat(column.of, [], {self.meaning: column}, name_in(column.of))
        self.seats = list(seats.values())
        others = sheet.holding("players", "one_match", "against", *FINISHERS)
        self.has_a_row_for_each_side = len(seats) == 1 and not others
        self.shared: dict[str, Column] = {}
        """The results that are of no one seat."""
        for column in sheet.holding(*OF_A_SEAT, "outcome"):
            seat = self.seats[0] if len(seats) == 1 and not column.of else seats.get(column.of)
            (seat.columns if seat else self.shared).setdefault(column.holds, column)

    def lack(self) -> Problem | None:
        """Says what keeps the sheet from being read this way."""
        sheet = self.sheet
        roles = Counter((one.holds, one.of) for one in sheet.columns)
        if not (self.seats or (sheet.one("players") and sheet.one("winner"))):
            return Problem("", say("It is not clear who played."), option="player_column")
        for one in (c for c in sheet.columns if c.holds not in ("", *NAMES, "one_match", "ignore")):
            if one in self.shared.values() and (one.of or one.holds not in ("winner", "outcome")):
                return sheet.about(one, say("Nothing says whose this column is."), "seat")
            if roles[one.holds, one.of] > 1 and one.holds != "outcome":
                return sheet.about(one, say("Another column is set to the same. Change one."))
        # A Swiss chart has `W12` for each round, and only its total could be read.
        rounds = (
            one for one in sheet.unread if one.kind is Kind.WORDS and says(A_MATCH, one.title)
        )
        for one in rounds if self.has_a_row_for_each_side and not sheet.one("match") else ():
            return sheet.about(one, _TOTALS)
        if not sheet.holding(*RESULTS, *NAMED_BY_THEIR_HEADERS, *FINISHERS):
            return Problem("", say("The players' results were not found."), option="score_column")
        is_numbered = sheet.options.rows_per_match or sheet.holding(*NUMBERING)
        if is_numbered or not self.has_a_row_for_each_side:
            return None
        for one in (c for c in sheet.unread if says(TALLY, c.title) and not c.holds_marks):
            return sheet.about(one, _TOTALS)
        runs = blocks([row for row in sheet.rows if any(n(row) for n in self.seats[0].names)])
        if sheet.holding("date", "game", "opponent") or 2 < 2 * len(runs) <= sum(map(len, runs)):
            return None
        return Problem("", say("Nothing tells the matches apart."), option="match_column")


def meaning_of(sheet: Sheet, columns: list[Column]) -> str:
    """Says what kind of result these columns have: a place, a score, a winner or an outcome."""
    texts = {text for column in columns for text in column.filled if text not in "xX결"}
    marks, most = sum(map(is_a_mark, texts)), len(texts) / 2
    if sum(map(bool, map(both_scores, texts))) > most:
        return "outcome"
    in_words = marks > most and any(column.kind is Kind.MARK for column in columns)
    if in_words or (marks == len(texts) and sheet.holding("against")):
        return "winner"
    ordinals = sum(any(map(str.isdigit, text)) and not looks_like_a_score(text) for text in texts)
    said = all(owner_of(column.title, "place") for column in columns)
    return "place" if said or ordinals > most or sheet.options.order_by == "place" else "score"
