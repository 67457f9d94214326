"""Tells figures that were worked out from the results from the results themselves."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from events.messages import say
from service.importing.files.grids import Row
from service.importing.files.numbers import number_in
from service.importing.files.roles import NAMES, NUMBERING
from service.importing.files.sheets import headers
from service.importing.files.sheets.headers import EXTREME, SUMMARY, TOTAL, says
from service.importing.files.sheets.sheet import Column, Sheet

_ROWS_TRIED, _TOO_MANY_FOR_CHANCE, _MOST_ROWS_OF_TOTALS = 40, 7, 3
_OF_A_MATCH = re.compile(r"\d|\?|sure|know|remember|forg[eo]t|tb[acd]|모[름르]|미[상정]|기억", re.I)
_MAY_SUM_UP = say("This row may sum up the others. Call it Total, or number or date it like them.")


def rows_of_results(sheet: Sheet) -> list[Row]:
    """Leaves out the rows that sum up others, and asks about one that only may."""
    rows, names, players = list(sheet.rows), sheet.holding(*NAMES), sheet.holding("results")
    if len(names) == 1:
        odd = {t for t in names[0].texts if _is_a_label(t) or headers.sounds_computed(t)}
        return [row for row in rows if names[0](row) not in odd or _stays(sheet, row, names[0])]
    while players and rows and _is_a_label(next(filter(None, rows[-1][1]))):
        rows.pop()
    labels = sheet.holding(*NUMBERING, "date", "game", "winner")
    for end in range(max(len(rows) - _MOST_ROWS_OF_TOTALS, 2), len(rows)) if players else ():
        above, own, *below = (" ".join(c(row) for c in labels).strip() for row in rows[end - 1 :])
        if not (own or any(below)) and _sums_up(players, rows[:end], rows[end]):
            sheet.reading.notices.append(say("Row {row} holds totals.", row=rows[end][0]))
            for row in (row for row in rows[end:] if not _sums_up(players, rows[:end], row)):
                sheet.problem(row, players[0], _MAY_SUM_UP)
            return rows[:end]
        # Under numbered or dated matches, words alone or a count of wins may sum them up.
        counts_wins = sum(number_in(one(rows[end])) or 0 for one in players) == end
        if re.search(r"\d", above) and (not _OF_A_MATCH.search(own) if own else counts_wins):
            sheet.problem(rows[end], labels[0], _MAY_SUM_UP)
            return rows[:end]
    return rows


def _is_a_label(text: str) -> bool:
    return says(TOTAL, text) or says(SUMMARY, text) or says(EXTREME, text)


def _stays(sheet: Sheet, row: Row, names: Column) -> bool:
    name, columns = names(row), sheet.holding("one_match", "against")
    if says(TOTAL, name) or (columns and says(SUMMARY, name)):
        return False
    is_placed = any(one(row) for one in sheet.holding("place", "winner"))
    is_a_sum = headers.word(name) in ("sum", "mean") and not is_placed
    # Max may be a player, or the highest result of each match.
    repeats = all(one.texts[one(row)] != 1 for one in columns)
    if not names.is_exact and (is_a_sum or (columns and (repeats or not _is_a_label(name)))):
        doubt = say("{name} may be a total, and no player. If so, call the row Total.", name=name)
        sheet.reading.problems.append(sheet.question(names, doubt, "player"))
    return True


def _sums_up(players: Sequence[Column], rows: Sequence[Row], last: Row) -> bool:
    every = [[n for row in rows if (n := number_in(one(row))) is not None] for one in players]
    own = [number_in(one(last)) or Decimal(0) for one in players]
    lines = list(zip(own, every, strict=True))
    # Whole numbers can equal the means by chance, so only a row with a fraction is those.
    are_means = all(20 * abs(n * len(each) - sum(each)) <= len(each) for n, each in lines)
    are_sums = any(own) and all(n == sum(each) for n, each in lines)
    return are_sums or (are_means and any(n % 1 for n in own))


def is_no_result(sheet: Sheet, column: Column, among: Sequence[Column], least: int = 2) -> bool:
    """Says whether it is the others' sum, running sum, extreme or spread, or is like a stake."""
    columns = [column, *(other for other in among[:_ROWS_TRIED] if other is not column)]
    rows = ([number_in(one(row)) for one in columns] for row in sheet.rows[:_ROWS_TRIED])
    pairs = [(own, [n for n in rest if n is not None]) for own, *rest in rows if own is not None]
    if len(pairs := [(own, rest) for own, rest in pairs if len(rest) > 1]) < least:
        return False
    own, others = [n for n, _ in pairs], [rest for _, rest in pairs]
    sums, highest, lowest = [*map(sum, others)], [*map(max, others)], [*map(min, others)]
    spreads = [high - low for high, low in zip(highest, lowest, strict=True)]
    # A stake stays the same, or dwarfs the scores.
    is_steady = len(set(own)) == 1 and len(own) >= _TOO_MANY_FOR_CHANCE
    dwarfs = all(n >= 20 and n >= 20 * abs(other) for n, rest in pairs for other in rest)
    return is_steady or dwarfs or own in (sums, list(accumulate(sums)), highest, lowest, spreads)
