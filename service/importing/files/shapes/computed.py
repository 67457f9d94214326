"""Finds the columns that look like a player's, but may be worked out from the others."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate

from events.match.values import fold
from events.messages import Message, say
from events.refusals import Malformed
from service.importing.files import headers
from service.importing.files.grids import NumberedCells, letter
from service.importing.files.model import Problem
from service.importing.files.numbers import Scores
from service.importing.files.sheet import Sheet, cell

_ALSO_NAMES = ("sum", "mean")
_ROWS_TRIED = 40
_TOO_MANY_FOR_CHANCE = 3


def _numbers(sheet: Sheet, columns: Iterable[int]) -> list[list[Decimal | None]]:
    scores, rows = Scores((), sheet.options.decimal, "."), sheet.rows[:_ROWS_TRIED]

    def read(text: str) -> Decimal | None:
        with suppress(Malformed):
            return scores.read(text)
        return None

    return [[read(cell(row, index)) for index in columns] for row in rows]


def adds_up(sheet: Sheet, index: int, among: Collection[int], least: int = 1) -> bool:
    """Says whether `least` rows show a column to be others' sum, running sum, extreme or spread."""
    rows = _numbers(sheet, [index, *(other for other in among if other != index)])
    pairs = [(own, [n for n in rest if n is not None]) for own, *rest in rows]
    if len(pairs := [(own, rest) for own, rest in pairs if len(rest) > 1]) < least:
        return False
    own, others = [n for n, _ in pairs], [rest for _, rest in pairs]
    sums = [sum(rest, Decimal(0)) for rest in others]
    highest, lowest = list(map(max, others)), list(map(min, others))
    spreads = [high - low for high, low in zip(highest, lowest, strict=True)]
    return own in (sums, list(accumulate(sums)), highest, lowest, spreads)


def is_a_total(sheet: Sheet, row: NumberedCells, names: int) -> bool:
    """Judges a row with a total's word in place of a name. Sum is also a name, so that is asked."""
    if not headers.is_total(name := cell(row, names)):
        return False
    if fold(name) in _ALSO_NAMES:
        _ask_if_it_is_a_player(sheet, row, names)
    return True


def sums_up(sheet: Sheet, row: NumberedCells, names: int) -> bool:
    """Judges as `is_a_total` does, where any row may be worked out from those above it."""
    if is_a_total(sheet, row, names) or headers.is_a_summary(cell(row, names)):
        return True
    if suspect := headers.sounds_computed(cell(row, names)) or _repeats_others(sheet, row, names):
        _ask_if_it_is_a_player(sheet, row, names)
    return suspect


def _repeats_others(sheet: Sheet, row: NumberedCells, names: int) -> bool:
    # Max may be a player, or the highest result of each match.
    own = ((index, text) for index, text in enumerate(row[1]) if text and index != names)
    return headers.is_an_extreme(cell(row, names)) and all(
        list(sheet.column(index)).count(text) > 1 for index, text in own
    )


def _ask_if_it_is_a_player(sheet: Sheet, row: NumberedCells, names: int) -> None:
    cause = say(
        "{name} may be a player or a total. Write a player's name in full, or call the row Total.",
        name=cell(row, names),
    )
    sheet.problem(row, names, cause)


def _is_another_kind(sheet: Sheet, index: int, among: Collection[int]) -> bool:
    # A stake or a duration stays the same, or dwarfs the scores.
    rows = _numbers(sheet, [index, *(other for other in among if other != index)])
    pairs = [(own, [abs(n) for n in rest if n]) for own, *rest in rows if own]
    pairs = [(own, rest) for own, rest in pairs if len(rest) > 1]
    if len(pairs) < _TOO_MANY_FOR_CHANCE:
        return False
    same = len({own for own, _ in pairs}) == 1 and len(pairs) > 2 * _TOO_MANY_FOR_CHANCE
    return same or all(own >= 20 * max(rest) for own, rest in pairs)


def ask_about(sheet: Sheet, players: Mapping[int, str], sure: Collection[int]) -> None:
    matches = sheet.reading.matches
    # Three places, such as 1, 2 and 3, add up by their nature.
    scored = len(players) <= _ROWS_TRIED and any(
        (e.score or 0) > len(players) for m in matches for e in m.entries
    )
    for index, name in players.items():
        others = {fold(other) for other in players.values()} - {fold(name)}
        after_another = fold(name).rpartition(" ")[0] in others and headers.is_aside(
            name.split()[-1]
        )
        suspect = headers.sounds_computed(name) or after_another
        if scored and not suspect:
            suspect = adds_up(sheet, index, players, _TOO_MANY_FOR_CHANCE)
            suspect = suspect or _is_another_kind(sheet, index, players)
        if suspect and index not in sure:
            cause = say(
                "{name} may be worked out from the other columns, and be no player. "
                "Leave it out with --ignore, or list the players: --player-columns A,B,C.",
                name=sheet.titles[index],
                on_a_page=say(
                    "{name} may be worked out from the other columns, and be no player. "
                    "Set it to “Not read”, or to “One player's results”."
                ),
            )
            sheet.reading.problems.append(_about_a_column(index, cause))
    for index in range(min(players), max(players) + 2):
        untitled = index < len(sheet.header) and not sheet.header[index]
        if untitled and sheet.holds_results(index) and not adds_up(sheet, index, players):
            cause = say(
                "This column has results, but no name. Give it one, or use --ignore.",
                on_a_page=say(
                    "This column has results, but no name. Give it one, or set it to “Not read”."
                ),
            )
            sheet.reading.problems.append(_about_a_column(index, cause))


def _about_a_column(index: int, cause: Message) -> Problem:
    where = say("Column {column}", column=letter(index))
    return Problem(where, cause, None, letter(index), "player_columns")
