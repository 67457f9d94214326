"""A row for each player of each match."""

from collections.abc import Iterator

from events.match.values import fold
from events.messages import say
from service.importing.files import headers
from service.importing.files.grids import NumberedCells
from service.importing.files.model import FileMatch, FileResult
from service.importing.files.numbers import Scores, did_not_finish, read_mark, read_place
from service.importing.files.sheet import Sheet, cell, id_in, name_in, names_in

ANONYMOUS = "anonymous"
_IDS = ("round", "table", "match")


def fits(roles: dict[str, int]) -> bool:
    ranked = roles.keys() & {"place", "score", "winner"}
    return "player" in roles and bool(ranked) and bool(roles.keys() & {*_IDS, "date", "game"})


def read(sheet: Sheet) -> None:
    roles = sheet.roles
    sheet.reading.form = say("a row for each player")
    scores = sheet.scores_in([roles.get("score")])
    # Some clubs tick the winner with an X, and others mark O for yes and X for no.
    x_is_no = bool({"O", "o", "○"} & set(sheet.column(roles.get("winner"))))
    for row, match in _grouped(sheet):
        if name := sheet.read(row, roles["player"], name_in):
            match.entries.append(_entry(sheet, row, name, scores, x_is_no))
            match.lowest_wins |= bool(sheet.read(row, roles.get("lowest_wins"), read_mark))
    if not roles.keys() & {"match", "table"}:
        _refuse_tables_run_together(sheet)


def _rows_with_a_player(sheet: Sheet) -> Iterator[NumberedCells]:
    player, place, score = sheet.roles["player"], sheet.roles.get("place"), sheet.roles.get("score")
    for row in sheet.rows:
        name = cell(row, player)
        if name and not (headers.is_total(name) and not cell(row, place)):
            yield row
        elif not name and (cell(row, place) or (cell(row, score) and any(row[1][:player]))):
            sheet.problem(row, player, say("This result has no player. Fill in the name."))


def _grouped(sheet: Sheet) -> Iterator[tuple[NumberedCells, FileMatch]]:
    """An empty cell means the match's own value, else the one above, as a merged cell does."""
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
    """False where the numbers begin again each evening."""
    dates = sheet.roles.get("date")
    dated = {
        (*(cell(row, c) for c in id_columns), cell(row, dates))
        for row in sheet.rows
        if cell(row, dates)
    }
    return len({key[:-1] for key in dated}) == len(dated)


def _entry(
    sheet: Sheet, row: NumberedCells, name: str, scores: Scores, x_is_no: bool
) -> FileResult:
    def is_winner(text: str) -> bool:
        if fold(name) == fold(text) or (mark := read_mark(text)) is None:
            return fold(name) in (fold(text), *map(fold, names_in(text)))
        return mark and not (x_is_no and text.lower() == "x")

    roles = sheet.roles
    id = cell(row, roles.get("tablelog_id"))
    place, score = cell(row, roles.get("place")), cell(row, roles.get("score"))
    return FileResult(
        None if id == ANONYMOUS else name,
        sheet.read(row, roles.get("place"), read_place),
        sheet.read(row, roles.get("score"), scores.read),
        bool(sheet.read(row, roles.get("winner"), is_winner)),
        finished=not (did_not_finish(place) or (did_not_finish(score) and not place)),
        id=None if id == ANONYMOUS else sheet.read(row, roles.get("tablelog_id"), name_in),
    )


def _refuse_tables_run_together(sheet: Sheet) -> None:
    """1, 2, 3, 1, 2, 3 on one day is two tables, not three ties."""
    for match in sheet.reading.matches:
        places = [entry.place for entry in match.entries]
        if places.count(1) > 1 and places.count(2) > 1:
            cause = say(
                "Nothing tells this day's tables apart. "
                "Add a match or table column, or name it: --match-column NAME."
            )
            sheet.reading.problems.append(match.problem(cause, "match_column"))
