"""Which cells make one match."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from events.match.values import fold
from events.messages import say
from service.importing.files.dates import is_a_day, is_not_known
from service.importing.files.grids import Row, blocks, letter
from service.importing.files.model import FileMatch
from service.importing.files.names import name_in
from service.importing.files.numbers import both_scores, id_in, is_blank
from service.importing.files.roles import NUMBERING
from service.importing.files.sheets.mapping import Mapping, Seat
from service.importing.files.sheets.sheet import Column, Sheet


class Group(NamedTuple):
    match: FileMatch
    seats: Sequence[Seat]
    rows: list[Row]


def groups(mapping: Mapping, rows: list[Row]) -> list[Group]:
    sheet = mapping.sheet
    if sheet.holding("one_match", "against"):
        return [*_by_column(mapping, rows), *_by_cell(mapping, rows)]
    is_numbered = sheet.holding("match", "table", "opponent") or sheet.options.rows_per_match
    if is_numbered or not mapping.has_a_row_for_each_side:
        return _by_rows(mapping, rows)
    return [part for group in _by_rows(mapping, rows) for part in _at_blank_lines(sheet, group)]


def _seat_in(mapping: Mapping, column: Column) -> Seat:
    return replace(mapping.seats[0], columns=mapping.seats[0].columns | {mapping.meaning: column})


def _by_column(mapping: Mapping, rows: list[Row]) -> Iterator[Group]:
    sheet, columns = mapping.sheet, [one for one in mapping.sheet.holding("one_match") if one.kind]
    dates = sheet.dates_in(column.title for column in columns if is_a_day(column.title))
    for column in columns:
        played = sheet.read(sheet.header, column, dates.read) if is_a_day(column.title) else None
        where = say("Column {column}", column=letter(column.index))
        match = FileMatch(where, [], None, played, source_id=None if played else column.title)
        yield Group(match, [_seat_in(mapping, column)], rows)


def _by_cell(mapping: Mapping, rows: list[Row]) -> Iterator[Group]:
    """Makes a match of each pair in a crosstable, from the one or two cells that are theirs."""
    names, columns = mapping.seats[0].names[0], mapping.sheet.holding("against")
    filled = ((row, one) for row in rows for one in columns if not is_blank(one(row)))
    pairs = (((fold(names(row)), fold(one.of)), (row, one)) for row, one in filled)
    cells = {pair: cell for pair, cell in pairs if pair[0] != pair[1]}
    while cells:
        row, column = cells.pop(pair := next(iter(cells)))
        seats = [_seat_in(mapping, column), Seat(name=name_in(column.of))]
        if mirror := cells.get(pair[::-1]):
            scores, mirrored = both_scores(column(row)), both_scores(mirror[1](mirror[0]))
            if scores == mirrored[::-1]:  # Otherwise they met at home and away.
                seats[1] = replace(_seat_in(mapping, mirror[1]), row=cells.pop(pair[::-1])[0])
        match = FileMatch(mapping.sheet.grid.cell(row[0], column.index), [], row=row[0])
        yield Group(match, seats, [row])


def _by_rows(mapping: Mapping, rows: list[Row]) -> list[Group]:
    sheet, by_side = mapping.sheet, mapping.has_a_row_for_each_side
    numbers = [column for role in NUMBERING if (column := sheet.one(role))]
    date, games, has_ids, opponent = map(sheet.one, ("date", "game", "match", "opponent"))
    dates = sheet.dates_in(date.texts if date else ())
    size = sheet.options.rows_per_match or (0 if by_side else 1)
    used = [one for seat in mapping.seats for one in (*seat.names, *seat.columns.values())]
    used += sheet.holding("players", "winner")
    # A match number may begin again each evening.
    dated = {(*(one(row) for one in numbers), date(row)) for row in rows if date and date(row)}
    ids_are_unique = by_side and len({key[:-1] for key in dated}) == len(dated)
    found: dict[object, Group] = {}
    above: tuple[str | None, str, str | None] = None, "", None
    ids, counted, met = ("",) * len(numbers), 0, Counter[object]()
    latest = {ids: above}
    for row in rows:
        # An empty cell means the match's own value, else the one above, as a merged cell does.
        own = [id_in(column(row)) for column in numbers]
        ids = tuple(new or old for new, old in zip(own, ids, strict=True))
        played, written, game = latest.get(ids, above) if ids_are_unique else above
        if date and not is_blank(date(row)):
            played, written = sheet.read(row, date, dates.read), date(row)
        above = latest[ids] = played, written, (game := sheet.read(row, games, name_in) or game)
        if all(is_blank(column(row)) for column in used) and not (by_side and used[0](row)):
            continue
        when = (played[:10] if has_ids else played) if played else written
        key: object = counted // size if size else (ids, when, game and fold(game))
        if opponent and not size:
            pair = fold(used[0](row)), fold(opponent(row))
            met[key, pair] += 1
            key = key, frozenset(pair), met[key, pair]
        if key not in found:
            id = " ".join(ids).strip() if by_side else has_ids and " ".join(filter(None, own))
            match = FileMatch(sheet.grid.where(row[0]), [], game, played, False, id or None)
            found[key], match.row = Group(match, mapping.seats, []), row[0]
        found[key].rows.append(row)
        counted += 1
    if date and (text := next(filter(is_not_known, date.texts), None)):
        sheet.reading.notices.append(say("{value} is read as no date.", value=text))
    return list(found.values())


def _at_blank_lines(sheet: Sheet, group: Group) -> Iterator[Group]:
    """Where no column tells the matches apart, blank lines between whole matches do."""
    place, parts = sheet.one("place"), blocks(group.rows)
    places = (" ".join(map(place, rows)).strip() if place else "" for rows in parts)
    are_whole = min(map(len, parts)) > 1
    are_whole &= all(re.search(r"^$|(?<!\d)1(?!\d)", p) for p in places)
    for rows in parts if are_whole or not sheet.holding("round", "date", "game") else [group.rows]:
        match = replace(group.match, place=sheet.grid.where(rows[0][0]), row=rows[0][0])
        yield Group(match, group.seats, rows)
