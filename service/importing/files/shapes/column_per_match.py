"""The players down the side, and a column for each match."""

from events.messages import say
from service.importing.files import headers
from service.importing.files.dates import lacks_only_its_year, looks_like_a_date
from service.importing.files.grids import letter
from service.importing.files.model import FileMatch
from service.importing.files.numbers import is_blank, looks_like_a_score
from service.importing.files.shapes import column_per_player, computed
from service.importing.files.sheet import Sheet, cell, name_in


def _is_a_day(title: str) -> bool:
    return looks_like_a_date(title) or (
        lacks_only_its_year(title) and not looks_like_a_score(title)
    )


def _names_column(sheet: Sheet) -> int | None:
    if "player" in sheet.roles:
        return sheet.roles["player"]
    return 0 if not sheet.header[0] and sheet.holds_names(0) else None


def match_columns(sheet: Sheet) -> list[int]:
    """Finds the matches' columns, or none unless the table clearly has this shape."""
    if sheet.roles.keys() & {"date", "match", "round", "table", "winner"}:
        return []
    titled = [i for i, t in enumerate(sheet.header) if headers.names_a_match(t) or _is_a_day(t)]
    if len(titled) < 2 or (names := _names_column(sheet)) is None:
        return []
    if any(map(_is_a_day, sheet.filled(names)[:5])):
        return []
    named = {headers.column_called(sheet.header, name) for name in sheet.options.also_players}
    also = {index for index in named if index is not None}
    return sorted({*titled, *also}) if any(map(sheet.holds_results, titled)) else []


def read(sheet: Sheet) -> None:
    sheet.reading.form = say("a row for each player, and a column for each match")
    columns, names = match_columns(sheet), _names_column(sheet) or 0
    sheet.roles = {"player": names}
    sheet.used = {index: ("one_match", sheet.titles[index]) for index in columns}
    _ask_about_other_columns(sheet, columns)
    scores = None if column_per_player.are_places(sheet, columns) else sheet.scores_in(columns)
    dates = sheet.dates_in(title for title in sheet.titles if _is_a_day(title))
    rows = [row for row in sheet.rows if not computed.sums_up(sheet, row, names)]
    for index in (index for index in columns if sheet.filled(index)):
        title, heading = sheet.titles[index], (sheet.header_row, sheet.titles)
        played = sheet.read(heading, index, dates.read) if _is_a_day(title) else None
        where = say("Column {column}", column=letter(index))
        match = FileMatch(where, [], None, played, source_id=None if played else title)
        for row in (row for row in rows if not is_blank(cell(row, index))):
            if not cell(row, names):
                sheet.problem(row, names, say("This result has no player. Fill in the name."))
            elif name := sheet.read(row, names, name_in):
                match.entries += column_per_player.result_in(sheet, row, index, name, scores)
        sheet.reading.matches.append(match)
    if scores:
        column_per_player.ask_if_they_are_places(sheet)


def _ask_about_other_columns(sheet: Sheet, columns: list[int]) -> None:
    """Asks about a column such as `Final`, which may hold a match and must not be dropped."""
    for index, title in enumerate(sheet.header[columns[0] :], columns[0]):
        known = index in columns or headers.is_aside(title) or headers.sounds_computed(title)
        if not known and sheet.holds_results(index):
            cause = say(
                "{name} holds numbers, but is not named like a match. "
                "Head it like the others, or use --also-player if it is one, or --ignore.",
                name=title,
                on_a_page=say(
                    "{name} holds numbers, but is not named like a match. "
                    "Set it to “One match's results”, or to “Not read”."
                ),
            )
            sheet.problem((sheet.header_row, sheet.titles), index, cause, "ignore")
