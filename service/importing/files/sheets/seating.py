"""Proposes which results go with which names, where a row has several names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from service.importing.files.roles import FINISHERS, NAMES
from service.importing.files.sheets import headers
from service.importing.files.sheets.headers import OPPONENT, having, result_word, seat_of
from service.importing.files.sheets.mapping import RESULTS, meaning_of
from service.importing.files.sheets.sheet import Column, Kind, Sheet

_Keys = Sequence[object]


def propose(sheet: Sheet) -> None:
    """Numbers the seats. One whose number is stated, or is its place, keeps that."""
    names = sheet.holding(*NAMES)
    for holds in headers.RESULT_WORDS:
        any(_link(names, columns, holds) for columns in _headed_as(sheet, holds))
    headed = sheet.headed("score", "result", "winner")
    both = (one for one in sheet.unread if one.kind is Kind.BOTH_SCORES)
    outcomes = [one for one in both if one in headed or one.is_chess]
    if not (outcomes or sheet.holding(*RESULTS, *FINISHERS)):
        plain = (c for c in sheet.unread if not (c.title and headers.is_aside(c.title)))
        numbers = [one for one in plain if one.kind is Kind.NUMBER and not _is_computed(one)]
        _link(names, numbers, meaning_of(sheet, numbers))
    if not all(one.of for one in names):
        _number(names, _sides_with_no_result(sheet, names))
    if len({one.of for one in names}) == 2:
        sheet.give("outcome", outcomes if not sheet.one("score") else ())
        # Beside an opponent, a win or a loss is the player's.
        marks = (one for one in headed if one.holds_marks and having(OPPONENT, names[-1].title))
        sheet.give("winner", (one for one in marks if not one.holds), names[0].of)


def _headed_as(sheet: Sheet, holds: str) -> Iterator[list[Column]]:
    """Gives the columns that may be the seats' results of one kind, the likeliest first."""
    figures = [c for c in sheet.unread if c.kind in (Kind.NUMBER, None) and not _is_computed(c)]
    fitting = [one for one in sheet.unread if one.holds_marks] if holds == "winner" else figures
    stated = sheet.holding(holds)
    if not any(one.of for one in stated) and (holds == "score" or not sheet.holding(*FINISHERS)):
        for word in (*headers.RESULT_WORDS[holds], ""):
            own = [one for one in fitting if result_word(one.title, holds) == word]
            yield sorted([*own, *stated], key=lambda one: one.index)


def _is_computed(column: Column) -> bool:
    return headers.sounds_computed(re.sub("(?i)winning|losing|rank", "", column.title))


def _link(names: list[Column], results: list[Column], holds: str) -> bool:
    """Gives each result its side, by the first way that leaves none over."""
    seats = {one.of for one in names}
    for own, wanted in _ways(names, results) if results else ():
        # A sheet of finishers may have a score for only its winners.
        is_whole = {*own} == {*wanted} and len(results) > 1
        is_whole |= names[0].holds in FINISHERS and {*wanted} <= seats
        labels = {(key, one.of) for key, one in zip(own, names, strict=True)}
        keeps_sides = not names[0].of or len(labels) == len(seats) == len({*own})
        if is_whole and keeps_sides and len({*wanted}) == len(wanted):
            _number(names, own)
            for column, key in zip(results, wanted, strict=True):
                column.holds, column.of = holds, names[own.index(key)].of
            return True
    return False


def _ways(names: list[Column], results: list[Column]) -> Iterator[tuple[_Keys, _Keys]]:
    """Keys both by what their headers share, by the names before each result, and in order."""
    if names[0].holds in FINISHERS:
        yield [one.of for one in names], [str(headers.place_named(c.title, False)) for c in results]
    else:
        yield [seat_of(one.title) for one in names], [seat_of(one.title) for one in results]
    order, seats = range(len(results)), [one.of or one for one in names]
    yield [sum(result.index < one.index for result in results) for one in names], order
    yield [list(dict.fromkeys(seats)).index(seat) for seat in seats], order


def _sides_with_no_result(sheet: Sheet, names: list[Column]) -> _Keys:
    keys, titles = [seat_of(one.title) for one in names], " ".join(one.title for one in names)
    results = [*sheet.headed("score", "place"), *sheet.holding("score", "place")]
    share_one = len(results) == 1 and results[0].kind is Kind.NUMBER
    share_one &= not (sheet.headed("winner", "result") or having(OPPONENT, titles))
    if share_one or (having(headers.MATE, titles) and not any(keys)):
        return [""] * len(names)
    is_even = len(set(Counter(keys).values())) == 1 or having(headers.TEAM, titles)
    return keys if len(set(keys)) > 1 and is_even else names


def _number(names: list[Column], keys: _Keys) -> None:
    for column, key in zip(names, keys, strict=True):
        column.of = column.of or str(list(dict.fromkeys(keys)).index(key) + 1)
