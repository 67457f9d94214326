"""A row for each match, with the names in its cells: by place, by seat, or all in one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from events.match.values import fold
from events.messages import say
from service.importing.files import headers
from service.importing.files.grids import NumberedCells
from service.importing.files.model import FileResult
from service.importing.files.numbers import Scores, did_not_finish, is_blank, read_mark, read_place
from service.importing.files.sheet import A_DRAW, Sheet, cell, lists_names, name_in, names_in

_NAME_AND_SCORE = re.compile(r"(.+?) ?\((-?[1-9][0-9]{1,8})\)")
"""One digit in brackets is how namesakes are told apart."""


_EVERYONE = re.compile(
    "players|playernames|participants|names|whoplayed|lineup|참가자들|참석자|선수들|멤버"
)


def place_columns(header: Sequence[str], roles: dict[str, int]) -> dict[int, int]:
    """Gives the place of each column that has one."""
    places = {
        index: place for index, text in enumerate(header) if (place := headers.place_named(text))
    }
    if places and 1 not in places.values() and "winner" in roles:
        places[roles["winner"]] = 1
    return places if {1, 2} <= set(places.values()) and "player" not in roles else {}


def read_by_place(sheet: Sheet) -> None:
    sheet.reading.form = say("a column for each place")
    places = place_columns(sheet.header, sheet.roles)
    score_of = {index: _score_column(sheet.header, index, places[index]) for index in places}
    sheet.used = {index: ("finisher", str(place)) for index, place in places.items()}
    sheet.used |= {i: ("score", str(places[own])) for own, i in score_of.items() if i is not None}
    scores = sheet.scores_in(score_of.values())
    rows = [row for row in sheet.rows if any(cell(row, index) for index in places)]
    for row, match in sheet.matches_by_row(rows):
        for index, place in places.items():
            if not is_blank(cell(row, index)):
                score = sheet.read(row, score_of[index], scores.read)
                names = sheet.read(row, index, names_in) or ()
                for name in names:
                    beside = _NAME_AND_SCORE.fullmatch(name)
                    own = Decimal(beside[2]) if beside else score
                    match.entries.append(FileResult(beside[1] if beside else name, place, own))


def _score_column(header: Sequence[str], index: int, place: int) -> int | None:
    for other, text in enumerate(header):
        owner = headers.score_owner(text) or ""
        if headers.place_named(owner) == place or headers.word(owner) == headers.word(
            header[index]
        ):
            return other
    beside = header[index + 1] if index + 1 < len(header) else ""
    return index + 1 if headers.role_of(beside.rstrip(".0123456789")) == "score" else None


def seat_columns(sheet: Sheet) -> dict[str, dict[str, int]]:
    """Finds each seat's columns by role, or none unless the table clearly has this shape."""
    seats: defaultdict[str, dict[str, int]] = defaultdict(dict)
    repeated = [i for i, text in enumerate(sheet.header) if headers.role_of(text) == "player"]
    latest = None
    for index, text in enumerate(sheet.header):
        role = headers.role_of(text)
        if index in repeated and len(repeated) > 1:
            seats[latest := str(repeated.index(index) + 1)]["player"] = index
        elif part := headers.part_of_a_seat(text):
            # Pandas numbers a repeated header, so `Score.1` belongs to the name before it.
            seat = (
                latest if latest and re.search(r"\.\d+$", text) and part[1] != "player" else part[0]
            )
            seats[seat].setdefault(part[1], index)
            latest = seat if part[1] == "player" else latest
        elif latest and role in ("score", "place"):
            seats[latest].setdefault(role, index)
    for seat, own in seats.items():
        bare = (i for i, text in enumerate(sheet.header) if headers.word(text) == seat)
        if "player" not in own and (index := next(bare, -1)) >= 0:
            own["player"] = index
    named = {
        s: own for s, own in seats.items() if "player" in own and sheet.holds_names(own["player"])
    }
    ranked = {seat: own for seat, own in named.items() if len(own) > 1}
    if len(ranked) > 1:
        return ranked | {seat: own for seat, own in named.items() if seat.isdigit()}
    by_the_winner = "winner" in sheet.roles and not sheet.roles.keys() & {
        "player",
        "score",
        "place",
    }
    return named if len(named) > 1 and by_the_winner else {}


def read_by_seat(sheet: Sheet) -> None:
    sheet.reading.form = say("a name and a result for each seat")
    seats = seat_columns(sheet)
    sheet.used = {i: (role, seat) for seat, own in seats.items() for role, i in own.items()}
    scores = sheet.scores_in(own.get("score") for own in seats.values())
    rows = [row for row in sheet.rows if not all(is_blank(cell(row, i)) for i in sheet.used)]
    for row, match in sheet.matches_by_row(rows):
        at: dict[str, FileResult] = {}
        for seat, own in seats.items():
            if entry := _at_a_seat(sheet, row, own, scores):
                match.entries.append(at.setdefault(seat, entry))
        winner = cell(row, sheet.roles.get("winner"))
        by_seat = at.get(headers.word(winner).removeprefix("player"))
        if by_seat and fold(winner) not in (entry.key for entry in match.entries):
            by_seat.winner = True
        else:
            sheet.mark_winners(row, match.entries)


def _at_a_seat(
    sheet: Sheet, row: NumberedCells, own: dict[str, int], scores: Scores
) -> FileResult | None:
    texts = [cell(row, own.get(role)) for role in ("place", "score")]
    if is_blank(cell(row, own["player"])):
        if re.search("[1-9]", "".join(texts)):
            sheet.problem(row, own["player"], say("This result has no player. Fill in the name."))
        return None
    name = sheet.read(row, own["player"], name_in)
    entry = FileResult(
        name,
        sheet.read(row, own.get("place"), read_place),
        sheet.read(row, own.get("score"), scores.read),
        bool(sheet.read(row, own.get("winner"), read_mark)),
        finished=not any(map(did_not_finish, texts)),
    )
    return entry if name else None


def column_of_everyone(sheet: Sheet) -> int | None:
    """Finds the column that lists who played, beside one that names the winner."""
    roles = sheet.roles
    if "winner" not in roles or "place" in roles or not sheet.holds_names(roles["winner"]):
        return None
    if all(read_mark(text) is not None for text in sheet.filled(roles["winner"])):
        return None
    for index, text in enumerate(sheet.header):
        if index == roles.get("player") or _EVERYONE.fullmatch(headers.word(text)):
            filled = sheet.filled(index)
            if sheet.holds_names(index) and 2 * sum(map(lists_names, filled)) > len(filled):
                return index
    return None


def read_from_one_cell(sheet: Sheet) -> None:
    sheet.reading.form = say("the players in one cell, beside the winner")
    column = column_of_everyone(sheet)
    assert column is not None
    sheet.roles.pop("score", None)
    sheet.used = {column: ("player", "")}
    rows = [row for row in sheet.rows if cell(row, column) or cell(row, sheet.roles["winner"])]
    for row, match in sheet.matches_by_row(rows):
        match.entries += map(FileResult, sheet.read(row, column, names_in) or ())
        sheet.mark_winners(row, match.entries)
        if fold(cell(row, sheet.roles["winner"])) in A_DRAW:
            for entry in match.entries:
                entry.winner = True
