"""Reads each match's players and results, as a mapping says."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

from events.match.values import fold
from events.messages import say
from service.importing.files import numbers
from service.importing.files.grids import Row
from service.importing.files.limits import PLAYERS_A_MATCH
from service.importing.files.model import FileMatch, FileResult
from service.importing.files.names import ANONYMOUS, name_in, names_in, teams_in
from service.importing.files.numbers import both_scores, is_blank, plain, read_mark, read_place
from service.importing.files.roles import NAMED_BY_THEIR_HEADERS, NAMES
from service.importing.files.sheets import headers
from service.importing.files.sheets.grouping import Group
from service.importing.files.sheets.mapping import RESULTS, Mapping, Seat
from service.importing.files.sheets.sheet import Column

_NAME_AND_SCORE = re.compile(r"(.+?) ?\((-?[1-9][0-9]{1,8})\)")
"""One digit in brackets is how namesakes are told apart."""


class _Side(NamedTuple):
    row: Row
    seat: Seat
    entries: list[FileResult]
    label: str
    """Partners have the same."""


class MatchReader:
    def __init__(self, mapping: Mapping) -> None:
        self._shared, self._sheet = mapping.shared, (sheet := mapping.sheet)
        scored = sheet.holding("score", "cards_left", *NAMED_BY_THEIR_HEADERS)
        texts = (text for column in scored for text in column.texts)
        self._scores = numbers.Scores(texts, sheet.options.decimal, sheet.grid.usual_decimal)
        titles = [*sheet.above, *(one.title for one in scored if one.holds != "cards_left")]
        self._counts_cards_left = any(map(headers.counts_cards_left, titles))
        self._list, self._draw, self._lowest = map(sheet.one, ("players", "draw", "lowest_wins"))
        self._sets = sheet.holding("outcome")
        zero = "|0([.,]0+)?" if sheet.options.zero == "absent" else ""
        self._is_out = re.compile(f"[xX]{zero}").fullmatch
        self._has_seats = len(sheet.holding(*NAMES)) > 1
        self._marks_in = cache(lambda column: set(map(plain, column.filled)))
        self._holds_names = cache(self._holds_names_and_no_ticks)

    def fill(self, group: Group) -> None:
        match, first = group.match, group.rows[0]
        match.lowest_wins = self._counts_cards_left
        sides = [side for row in group.rows for side in self._sides(row, group)]
        match.entries = [entry for side in sides for entry in side.entries]
        match.take_sides([side.label for side in sides for _ in side.entries])
        match.lowest_wins |= bool(self._sheet.read(first, self._lowest, read_mark))
        if (draw := self._draw) and (text := draw(first)):
            is_a_tick = headers.marks_draws(draw.title) or draw.is_stated
            match.drawn = numbers.is_a_draw(text) or bool(is_a_tick and self._mark(draw, text))
        # Every cell is compared with every side, so a match past the limit stops here.
        marked = [(side.row, side.seat.columns, side) for side in sides[:PLAYERS_A_MATCH]]
        for row, columns, own in (*marked, (first, self._shared, None)):
            for column in filter(None, map(columns.get, ("winner", "outcome"))):
                winners = partial(self._winners, column, match, sides, own)
                for entry in self._sheet.read(row, column, winners) or ():
                    entry.winner = True
        if match.drawn and len(sides) == 2 and sides[0].seat.place:
            for entry in match.entries:
                entry.place = 1

    def _sides(self, row: Row, group: Group) -> Iterator[_Side]:
        teams = self._sheet.read(row, self._list, teams_in) or []
        labels = map(str, range(len(teams))) if teams[1:] else [""]
        listed = {fold(n): (n, of) for of, team in zip(labels, teams, strict=False) for n in team}
        for seat in group.seats:
            is_unlisted = bool(teams and seat.name) and fold(seat.name or "") not in listed
            if entries := self._entries(seat.row or row, seat, group.match, is_unlisted):
                label = max(listed.pop(entry.key or "", ("", ""))[1] for entry in entries)
                if (side := seat.columns.get("side")) and not is_blank(side(row)):
                    label = plain(side(row))
                elif entries[1:] and seat.names[0].holds != "finisher":
                    label = f"{row[0]} {seat.label}"
                yield _Side(seat.row or row, seat, entries, label)
        last = max((seat.place + 1 for seat in group.seats if seat.place), default=None)
        for name, label in listed.values():
            yield _Side(row, Seat(), [FileResult(name, last)], label)

    def _entries(self, row: Row, seat: Seat, match: FileMatch, is_away: bool) -> list[FileResult]:
        sheet, columns = self._sheet, seat.columns
        results = {holds: columns[holds](row) for holds in RESULTS if holds in columns}
        is_implied = any(columns[holds].holds in NAMED_BY_THEIR_HEADERS for holds in results)
        if is_implied and all(is_blank(text) or self._is_out(text) for text in results.values()):
            return []
        if any(map(numbers.is_absent, results.values())) or self._is_away(row, seat, is_away):
            return []
        names = [seat.name] if seat.name else [n for c in seat.names for n in self._names(row, c)]
        is_nameless = not names and all(is_blank(one(row)) for one in seat.names)
        # A score that is alone in its row is a total.
        if is_nameless and any(map(numbers.number_in, results.values())) and any(row[1][:-1]):
            sheet.problem(row, seat.names[0], say("This result has no player. Fill in the name."))
        place = seat.place or sheet.read(row, columns.get("place"), read_place)
        score = sheet.read(row, columns.get("score"), self._scores.read)
        if score is None and results.get("cards_left"):
            score = sheet.read(row, columns["cards_left"], self._scores.read)
            match.lowest_wins = True
        finished = not numbers.did_not_finish(next(filter(None, results.values()), ""))
        if (id := sheet.read(row, columns.get("tablelog_id"), name_in)) == ANONYMOUS:
            return [FileResult(None, place, score, finished=finished)]
        entries = [FileResult(name, place, score, finished=finished, id=id) for name in names]
        for entry in entries if seat.place else ():
            if both := _NAME_AND_SCORE.fullmatch(entry.name or ""):
                entry.name, entry.score = both[1], Decimal(both[2])
        return entries

    def _names(self, row: Row, column: Column) -> list[str]:
        # Among seats a word such as `None` is an empty one. A row's own player can be called Na.
        if self._has_seats and (is_blank(column(row)) or plain(column(row)) in ("bye", "부전승")):
            return []
        reader = (lambda text: [name_in(text)]) if column.holds == "player" else names_in
        return self._sheet.read(row, column, reader) or []

    def _is_away(self, row: Row, seat: Seat, is_away: bool) -> bool:
        """Says whether the sheet marks the player absent. Their 0 is then no result."""
        marks = [seat.columns[holds] for holds in ("present", "absent") if holds in seat.columns]
        if not (marks or is_away):
            return False
        score = seat.columns.get("score") or seat.columns.get("place")
        has_a_score = bool(score and re.search("[1-9]", score(row)))
        for column in (one for one in marks if one(row) or not has_a_score):
            ticked = self._mark(column, column(row)) is not False
            is_away |= numbers.is_absent(column(row)) or ticked == (column.holds == "absent")
        if is_away and score and has_a_score:
            self._sheet.problem(row, score, say("This is the score of one marked absent. Mend it."))
        return is_away

    def _mark(self, column: Column, text: str) -> bool | None:
        # Beside O for yes, X means no. By itself it is a tick.
        return False if plain(text) == "x" and self._marks_in(column) & {*"o○"} else read_mark(text)

    def _holds_names_and_no_ticks(self, column: Column) -> bool:
        # A player may be called V or X, so the whole column decides between names and ticks.
        everyone = {fold(text) for one in self._sheet.holding(*NAMES) for text in one.texts}
        ticks = set(filter(numbers.is_a_mark, values := set(map(fold, column.texts))))
        return ticks <= everyone and (ticks != values or all(map(column, self._sheet.rows)))

    def _winners(
        self, column: Column, match: FileMatch, sides: list[_Side], own: _Side | None, text: str
    ) -> list[FileResult]:
        """Reads a name, a side, a draw, both scores, or whether the side that owns the cell won."""
        by_name = {fold(entry.name or ""): entry for entry in match.entries}
        others = [side for side in sides if side is not own]
        if fold(text) in by_name and (not own or self._holds_names(column)):
            return [by_name[fold(text)]]
        if not (own or sides[1:]) or is_blank(text) or numbers.did_not_finish(text):
            return []
        sets = [c((own or sides[0]).row) for c in self._sets if c.of == column.of]
        if (scores := both_scores(" ".join(sets).strip() or text)) and len(sides) == 2:
            match.drawn |= scores[0] == scores[1]
            if sides[0].seat.place:
                scores.sort(reverse=not (match.lowest_wins or self._sheet.options.lowest_wins))
            return _both([own, *others] if own else sides, scores, column.is_chess)
        rivals = [s for s in others if not s.seat.columns.get("winner")] if len(sides) == 2 else []
        if numbers.is_a_draw(text) or (plain(text) == "t" and "l" in self._marks_in(column)):
            match.drawn = True
            return [entry for side in (own, *rivals) for entry in side.entries] if own else []
        if own and (won := self._mark(column, text)) is not None:
            for entry in own.entries:
                entry.lost = not won and (numbers.is_a_loss(text) or entry.score is None)
            return [entry for side in ([own] if won else rivals) for entry in side.entries]
        if named := [e for side in sides if _is_called(side, text) for e in side.entries]:
            return named
        for name in (name for name in names_in(text) if fold(name) not in by_name):
            cause = say("The winner {name} is not in this match. Write a name, or draw.", name=name)
            raise numbers.Ambiguous(cause, "seat" if plain(name) in "wl승패" else None)
        return [by_name[fold(name)] for name in names_in(text)]


def _is_called(side: _Side, text: str) -> bool:
    """Says whether a cell such as `Blue` or `Team 2` means this side."""
    if "side" in side.seat.columns or not side.seat.names:
        return side.label == plain(text)
    own, said = headers.seat_of(side.seat.names[0].title) or side.seat.label, headers.seat_of(text)
    return said == own or (said in (side.seat.label or own, own[:1]) and not own.isdigit())


def _both(sides: list[_Side], scores: list[Decimal], is_chess: bool) -> list[FileResult]:
    lines = [(e, score) for side, score in zip(sides, scores, strict=True) for e in side.entries]
    for entry, score in () if is_chess else lines:
        entry.score = score
    return [entry for entry, score in lines if score and is_chess]
