"""A row for each player of each match."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from events.match.values import fold
from events.messages import say
from service.importing.files import headers
from service.importing.files.grids import NumberedCells
from service.importing.files.model import FileMatch, FileResult
from service.importing.files.numbers import Scores, did_not_finish, is_blank, read_mark, read_place
from service.importing.files.shapes import computed
from service.importing.files.sheet import Sheet, cell, id_in, is_away, name_in, names_in

ANONYMOUS = "anonymous"
_IDS = ("round", "table", "match")


def has_results(roles: dict[str, int]) -> bool:
    return "player" in roles and bool(roles.keys() & {"place", "score", "winner"})


def fits(roles: dict[str, int]) -> bool:
    return has_results(roles) and bool(roles.keys() & {*_IDS, "date", "game"})


def is_parted_by_blank_lines(sheet: Sheet) -> bool:
    rows = [row for row in sheet.rows if cell(row, sheet.roles["player"])]
    blocks = _blocks(rows)
    return len(blocks) > 1 and 2 * len(blocks) <= len(rows)


def _blocks(rows: Sequence[NumberedCells]) -> list[list[NumberedCells]]:
    runs = groupby(enumerate(rows), lambda pair: pair[1][0] - pair[0])
    return [[row for _, row in run] for _, run in runs]


def read(sheet: Sheet) -> None:
    roles = sheet.roles
    sheet.reading.form = say("a row for each player")
    _tell_presence_from_dates(sheet)
    cards = _cards_left_beside_scores(sheet)
    scores = sheet.scores_in([roles.get("score"), cards])
    # Some clubs tick the winner with an X, and others mark O for yes and X for no.
    x_is_no = bool({"O", "o", "○"} & set(sheet.column(roles.get("winner"))))
    names_the_winner, naming = _names_the_winner(sheet), []
    for row, match in _grouped(sheet):
        if name := sheet.read(row, roles["player"], name_in):
            match.entries.append(entry := _entry(sheet, row, name, scores))
            match.lowest_wins |= bool(sheet.read(row, roles.get("lowest_wins"), read_mark))
            if entry.score is None and cell(row, cards):
                entry.score, match.lowest_wins = sheet.read(row, cards, scores.read), True
            if names_the_winner:
                naming.append((row, match))
            elif "winner" in roles:
                entry.winner = _is_ticked(sheet, row, name, x_is_no)
    for row, match in naming:
        sheet.mark_winners(row, match.entries)
    if not roles.keys() & {"match", "table"}:
        _refuse_tables_run_together(sheet)


def _cards_left_beside_scores(sheet: Sheet) -> int | None:
    # A club that plays both games may have a column for each kind of score.
    score = sheet.roles.get("score")
    if score is None or headers.counts_cards_left(sheet.header[score]):
        return None
    found = next((i for i, t in enumerate(sheet.header) if headers.counts_cards_left(t)), None)
    if found is not None:
        sheet.used[found] = ("cards_left", "")
    return found


def _tell_presence_from_dates(sheet: Sheet) -> None:
    # `Played` can head the dates, or say who took part.
    filled = sheet.filled(sheet.roles["date"]) if "date" in sheet.roles else ()
    if filled and None not in map(read_mark, filled):
        sheet.roles["present"] = sheet.roles.pop("date")


def _names_the_winner(sheet: Sheet) -> bool:
    # A player may be called V or X, so the whole column decides between names and ticks.
    cells = list(map(fold, sheet.column(sheet.roles["winner"]))) if "winner" in sheet.roles else []
    values = {text for text in set(cells) if not is_blank(text)}
    everyone = set(map(fold, set(sheet.column(sheet.roles["player"])))) if values else set()
    ticks = {text for text in values if read_mark(text) is not None}
    return bool(values) and ticks <= everyone and (ticks != values or all(cells))


def _is_ticked(sheet: Sheet, row: NumberedCells, name: str, x_is_no: bool) -> bool:
    def is_winner(text: str) -> bool:
        if (mark := read_mark(text)) is None:
            return fold(name) in (fold(text), *map(fold, names_in(text)))
        return mark and not (x_is_no and text.lower() == "x")

    return bool(sheet.read(row, sheet.roles["winner"], is_winner))


def _rows_with_a_player(sheet: Sheet) -> Iterator[NumberedCells]:
    player, place, score = sheet.roles["player"], sheet.roles.get("place"), sheet.roles.get("score")
    for row in sheet.rows:
        name = cell(row, player)
        if name and _was_away(sheet, row):
            continue
        if name and (cell(row, place) or not computed.is_a_total(sheet, row, player)):
            yield row
        elif not name and (cell(row, place) or (cell(row, score) and any(row[1][:player]))):
            sheet.problem(row, player, say("This result has no player. Fill in the name."))


def _was_away(sheet: Sheet, row: NumberedCells) -> bool:
    roles = sheet.roles
    return any(
        is_away(sheet, row, roles[role], role == "present", roles.get("score"))
        for role in ("present", "absent")
        if role in roles
    )


def _grouped(sheet: Sheet) -> Iterator[tuple[NumberedCells, FileMatch]]:
    # Where no column tells the matches apart, blank lines between whole matches do.
    grouped = list(_by_their_columns(sheet))
    if sheet.roles.keys() & {"match", "table"} or len(_blocks([row for row, _ in grouped])) < 2:
        yield from grouped
        return
    rows_of: dict[int, list[NumberedCells]] = {}
    for row, match in grouped:
        rows_of.setdefault(id(match), []).append(row)
    found, sheet.reading.matches = sheet.reading.matches, []
    for match in found:
        blocks = _blocks(rows := rows_of[id(match)])
        parted = not fits(sheet.roles) or all(_is_a_whole_match(sheet, block) for block in blocks)
        for block in blocks if parted else [rows]:
            own = sheet.new_match(block[0], match.played, match.game, match.source_id)
            yield from ((row, own) for row in block)


def _is_a_whole_match(sheet: Sheet, block: Sequence[NumberedCells]) -> bool:
    places = [cell(row, sheet.roles.get("place")) for row in block]
    has_a_first = any(re.search(r"(?<!\d)1(?!\d)", place) for place in places)
    return len(block) > 1 and (has_a_first or not any(places))


def _by_their_columns(sheet: Sheet) -> Iterator[tuple[NumberedCells, FileMatch]]:
    # An empty cell means the match's own value, else the one above, as a merged cell does.
    id_columns = [sheet.roles[role] for role in _IDS if role in sheet.roles]
    date_column, game_column = sheet.roles.get("date"), sheet.roles.get("game")
    matches: dict[object, FileMatch] = {}
    latest: dict[tuple[str, ...], FileMatch] = {}
    ids_are_unique = _one_date_each(sheet, id_columns)
    ids = ("",) * len(id_columns)
    above: FileMatch | None = None
    for row in _rows_with_a_player(sheet):
        ids = tuple(id_in(cell(row, c)) or old for c, old in zip(id_columns, ids, strict=True))
        if ids_are_unique:
            above = latest.get(ids, above)
        played = sheet.read(row, date_column, sheet.dates.read) or (above.played if above else None)
        game = sheet.read(row, game_column, name_in) or (above.game if above else None)
        # A date that could not be read still tells one match from another.
        when = played and (played[:10] if "match" in sheet.roles else played)
        key = ids, when or cell(row, date_column), game and fold(game)
        if key not in matches:
            matches[key] = sheet.new_match(row, played, game, " ".join(ids).strip() or None)
        above = latest[ids] = matches[key]
        yield row, above


def _one_date_each(sheet: Sheet, id_columns: list[int]) -> bool:
    """Says whether each match number has one date, and does not begin again each evening."""
    dates = sheet.roles.get("date")
    dated = {
        (*(cell(row, c) for c in id_columns), cell(row, dates))
        for row in sheet.rows
        if cell(row, dates)
    }
    return len({key[:-1] for key in dated}) == len(dated)


def _entry(sheet: Sheet, row: NumberedCells, name: str, scores: Scores) -> FileResult:
    roles = sheet.roles
    id = cell(row, roles.get("tablelog_id"))
    place, score = cell(row, roles.get("place")), cell(row, roles.get("score"))
    return FileResult(
        None if id == ANONYMOUS else name,
        sheet.read(row, roles.get("place"), read_place),
        sheet.read(row, roles.get("score"), scores.read),
        finished=not (did_not_finish(place) or (did_not_finish(score) and not place)),
        id=None if id == ANONYMOUS else sheet.read(row, roles.get("tablelog_id"), name_in),
        side=int(side)
        if (side := sheet.read(row, roles.get("tablelog_side"), read_place))
        else None,
    )


def _refuse_tables_run_together(sheet: Sheet) -> None:
    # 1, 2, 3, 1, 2, 3 on one day is two tables, not three ties.
    for match in sheet.reading.matches:
        places = [entry.place for entry in match.entries]
        if places.count(1) > 1 and places.count(2) > 1:
            cause = say(
                "Nothing tells this day's tables apart. "
                "Add a match or table column, or name it: --match-column NAME.",
                on_a_page=say(
                    "Nothing tells this day's tables apart. "
                    "Add a column that does, or set it to “Match number”."
                ),
            )
            sheet.reading.problems.append(match.problem(cause, "match_column"))
