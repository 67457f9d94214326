"""A row for each match, with a column for each place or for each player."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from events.match.values import fold
from events.messages import say
from service.importing.files import headers
from service.importing.files.dates import looks_like_a_date
from service.importing.files.grids import NumberedCells
from service.importing.files.model import FileResult
from service.importing.files.numbers import (
    did_not_finish,
    is_blank,
    looks_like_a_result,
    looks_like_a_score,
    read_place,
)
from service.importing.files.sheet import Sheet, cell, name_in, names_in

_NAME_AND_SCORE = re.compile(r"(.+?) ?\((-?[1-9][0-9]{1,8})\)")
"""One digit in brackets is how namesakes are told apart."""


def place_columns(header: Sequence[str], roles: dict[str, int]) -> dict[int, int]:
    """The place of each column that has one."""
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
        if headers.place_named(headers.score_owner(text) or "") == place:
            return other
    beside = header[index + 1] if index + 1 < len(header) else ""
    return index + 1 if headers.role_of(beside.rstrip(".0123456789")) == "score" else None


def player_columns(sheet: Sheet) -> dict[int, str]:
    """The player of each column that has one. Empty unless the table clearly has this shape."""
    header = sheet.header
    if named := sheet.options.player_columns:
        found = [headers.column_called(header, name) for name in named]
        columns = [index for index in found if index is not None]
        return (
            {}
            if None in found
            else {i: headers.score_owner(header[i]) or header[i] for i in columns}
        )
    if sheet.roles.keys() & {"player", "place"} or any(map(_is_data, header)):
        return {}
    owners = {i: owner for i, text in enumerate(header) if (owner := headers.score_owner(text))}
    owners = {
        i: name
        for i, name in owners.items()
        if not headers.is_aside(name) and name.lower() != "winning"
    }
    return owners if len(owners) > 1 else _columns_of_numbers(sheet)


def _is_data(text: str) -> bool:
    return looks_like_a_score(text) or looks_like_a_date(text)


def _columns_of_numbers(sheet: Sheet) -> dict[int, str]:
    players: dict[int, str] = {}
    words = gaps = False
    for index, text in enumerate(sheet.header):
        cells = list(sheet.column(index))
        filled = [value for value in cells if not is_blank(value)]
        if not text and not filled and len(players) > 1:
            break  # What stands beyond an empty column is a margin.
        if headers.is_aside(text) or index in sheet.roles.values() or not filled:
            continue
        if 2 * sum(map(looks_like_a_result, filled[:200])) >= len(filled[:200]):
            players[index] = text
            gaps |= len(filled) < len(cells)
        else:
            words |= len(filled) == len(cells)
    # A full column of words beside full columns of numbers may be names, places and scores
    # under headers in another language.
    doubtful = "score" in sheet.roles or (words and not gaps and "winner" not in sheet.roles)
    return players if len(players) > 1 and not doubtful else {}


def read_by_player(sheet: Sheet) -> None:
    sheet.reading.form = say("a column for each player")
    players = {index: name_in(name) for index, name in player_columns(sheet).items()}
    sheet.reading.notices.append(
        say("The players' columns are: {names}.", names=list(players.values()))
    )
    scores = sheet.scores_in(players)
    texts = {text for index in players for text in sheet.column(index) if not is_blank(text)}
    ordinals = [
        text for text in texts if looks_like_a_result(text) and not looks_like_a_score(text)
    ]
    are_places = sheet.options.order_by == "place" or 2 * len(ordinals) > len(texts)
    if not (are_places or sheet.options.order_by) and texts <= set(
        map(str, range(1, len(players) + 1))
    ):
        sheet.reading.notices.append(
            say(
                "The cells were read as scores, but could be places. "
                "If so, decide by place: --order-by place."
            )
        )
    rows = [row for row in sheet.rows if not all(is_blank(cell(row, index)) for index in players)]
    for row, match in sheet.matches_by_row(rows):
        for index, name in players.items():
            if not is_blank(text := cell(row, index)):
                place = sheet.read(row, index, read_place) if are_places else None
                score = None if are_places else sheet.read(row, index, scores.read)
                match.entries.append(
                    FileResult(name, place, score, finished=not did_not_finish(text))
                )
        _mark_winners(sheet, row, match.entries)
    _drop_totals(sheet, rows)


def _mark_winners(sheet: Sheet, row: NumberedCells, entries: Sequence[FileResult]) -> None:
    column = sheet.roles.get("winner")
    text = fold(cell(row, column))
    if column is None or is_blank(text) or text in ("tie", "draw", "무승부", "동점"):
        return
    by_name = {entry.key: entry for entry in entries}
    for name in [text] if text in by_name else sheet.read(row, column, names_in) or ():
        if fold(name) in by_name:
            by_name[fold(name)].winner = True
        else:
            cause = say("The winner {name} has no score in this row. Check the name.", name=name)
            sheet.problem(row, column, cause)


def _drop_totals(sheet: Sheet, rows: Sequence[NumberedCells]) -> None:
    """A last row with no label that adds up the rows above is no match."""
    matches = sheet.reading.matches
    if len(matches) < 3 or any(cell(rows[-1], index) for index in sheet.roles.values()):
        return
    totals: Counter[str | None] = Counter()
    for match in matches[:-1]:
        totals.update({entry.key: entry.score or 0 for entry in match.entries})
    if totals == Counter({entry.key: entry.score or 0 for entry in matches[-1].entries}):
        sheet.reading.notices.append(say("Row {row} holds totals.", row=matches.pop().row))
