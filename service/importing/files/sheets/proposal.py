"""Proposes a role for each column that has none stated. `doubts` tests the reading that follows."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from string import digits

from events.match.values import fold
from service.importing.files.dates import is_a_day
from service.importing.files.names import is_a_pair, parts_of
from service.importing.files.numbers import id_in, is_a_draw, is_a_loss
from service.importing.files.roles import FINISHERS, NAMES, NUMBERING
from service.importing.files.sheets import headers, seating
from service.importing.files.sheets.headers import having, owner_of, seat_of, word
from service.importing.files.sheets.mapping import meaning_of
from service.importing.files.sheets.sheet import FIGURES, Column, Kind, Sheet, kind_of

_NUMBERED = re.compile(r"(game|match|g|#|경기|게임)? ?\d{1,4}([.,]0)? ?(경기|게임|판)?", re.I)


def propose(sheet: Sheet) -> None:
    _about_the_match(sheet)
    if not sheet.lists_all_players:
        _names(sheet)
        _columns_of_players(sheet)
    for column in sheet.holding("score"):
        if column.kind and not column.is_exact and (column.of or column.kind is not Kind.NUMBER):
            column.holds = meaning_of(sheet, [column])
    if len(names := sheet.holding(*NAMES)) > 1:
        seating.propose(sheet)
    if len({one.of for one in names}) == 1 and not _down_the_side(sheet, names[0]):
        _of_a_row(sheet)
    elif not sheet.holding(*FINISHERS, "outcome"):
        said = [*sheet.headed("winner"), *(one for one in sheet.headed("result") if one.kind)]
        sheet.give("winner", (one for one in said if names or one.kind not in FIGURES))
    drawn = (c for c in sheet.unread if any(is_a_draw(t) and t not in "dD=" for t in c.filled))
    sheet.give("draw", (one for one in drawn if one.kind not in FIGURES and names[1:]))
    _of_each_player(sheet)
    _pairs(sheet)


def _about_the_match(sheet: Sheet) -> None:
    for holds in (*NUMBERING, "tablelog_id", "lowest_wins"):
        sheet.give(holds, sheet.headed(holds))
    # `Game` can head the matches' numbers, and `Played` who took part or how often.
    numbered = [c for c in sheet.unread if c.kind and all(map(_NUMBERED.fullmatch, c.filled))]
    sheet.give("match", (one for one in sheet.headed("game") if one in numbered))
    sheet.give("game", sheet.headed("game"))
    dates = [one for one in sheet.headed("date") if not (one.holds_marks or one in numbered)]
    # Beside a match's number, dates under another header may be each player's own.
    dates += [c for c in sheet.unread if c.kind is Kind.DATE and not sheet.holding(*NUMBERING)]
    sheet.give("date", dates)
    sheet.give("draw", (c for c in sheet.unread if headers.marks_draws(c.title) and c.holds_marks))


def _names(sheet: Sheet) -> None:
    texts = [one for one in sheet.unread if one.kind not in FIGURES]
    titles = {fold(owner_of(one.title, "score") or one.title) for one in sheet.columns}
    finishers = {one: int(one.of) for one in sheet.holding(*FINISHERS)}
    for one in texts:
        follows = word(one.title) in headers.MATE.split("|") and sheet.columns[one.index - 1]
        if place := headers.place_named(one.title) or (follows and finishers.get(follows)):
            finishers[one] = place
    seats = _seats(sheet, [c for c in texts if c not in finishers and not _mostly(c, titles)])
    stated = sheet.holding(*NAMES)
    plain = [] if stated else sheet.headed("player")
    lists = [one for one in (*sheet.headed("players"), *plain) if _lists_several(one)]
    winners = [one for one, place in finishers.items() if place == 1 and not one.holds_marks]
    if len(seats) + len(stated) > 1 and not sheet.holding(*FINISHERS):
        for column in seats:
            column.holds = "player"
    elif lists and (winners or _mostly(lists[0], titles)):
        sheet.give("players", lists)
    elif plain or not (stated or len(finishers) > 1):
        sheet.give("player", [*plain, *lists, *seats])
    if not sheet.holding("player", "partners", "results") and {1, 2} <= {*finishers.values()}:
        # Several winners who beat losers are partners. Those behind one winner are tied.
        are_sides = len(winners) > 1 or any(_lists_several(one, 4) for one in winners)
        are_sides &= any(having(headers.LOST, one.title) for one in finishers)
        for column in (one for one in finishers if not one.holds):
            column.holds, column.of = FINISHERS[are_sides], str(finishers[column])
    first = sheet.columns[0]
    if first in texts and not sheet.holding(*NAMES) and _across(sheet, first):
        first.holds = "player"


def _seats(sheet: Sheet, texts: list[Column]) -> list[Column]:
    """Finds the columns that are headed as seats, or else those that draw on the same names."""
    tags = {word(owner_of(one.title, "score")) for one in sheet.unread} - {""}
    tagged = [one for one in texts if re.sub("name|이름", "", word(one.title)) in tags]
    seats = [one for one in texts if one in tagged or headers.names_a_seat(one.title)]
    if len(players := sheet.headed("player")) == 1:
        # Beside `Player`, `Team` says which side, and an opponent may have a row of their own.
        opponents = [one for one in seats if having(headers.OPPONENT, one.title)]
        met = Counter((fold(players[0](r)), fold(c(r))) for c in opponents for r in sheet.rows)
        mirrored = Counter({(b, a): times for (a, b), times in met.items()}) & met
        if len(opponents) == 1 and 4 * mirrored.total() > 3 * met.total():
            sheet.give("opponent", opponents)
        mates = (c for c in seats if having(f"{headers.MATE}|{headers.OPPONENT}|\\d", c.title))
        return [one for one in (*players, *mates) if not one.holds]
    # Beside several players, a team's column has its colour or its club.
    people = [one for one in seats if not headers.names_only_a_team(one.title)]
    seats = people if people[1:] else seats
    worded = [one for one in texts if one.kind is Kind.WORDS and not headers.is_aside(one.title)]
    keys = {seat_of(one.title) for one in sheet.unread if headers.result_word(one.title, "score")}
    uses = Counter(name for one in worded for name in _names_in(one))
    is_a_pool = all(any(uses[name] > 1 for name in _names_in(one)) for one in worded)
    is_a_pool &= bool(sheet.headed("result", "winner"))
    return seats or [one for one in worded if is_a_pool or seat_of(one.title) in keys]


def _names_in(column: Column) -> set[str]:
    return {fold(part) for text in column.filled for part in parts_of(text)}


def _mostly(column: Column, names: Iterable[str]) -> bool:
    return 2 * len((own := _names_in(column)).intersection(names)) > len(own)


def _lists_several(column: Column, one_in: int = 2) -> bool:
    lists = sum(len(parts_of(text)) > 1 for text in column.filled)
    return column.kind is Kind.WORDS and one_in * lists > len(column.filled)


def _across(sheet: Sheet, names: Column) -> dict[Column, str]:
    """Finds the columns of matches, or of a crosstable's opponents, with each one's name."""
    if sheet.holding("date", *NUMBERING, "place", "score") or sheet.headed("winner"):
        return {}
    rows, rest = [r for r in sheet.rows if names(r)], [c for c in sheet.unread if c is not names]
    everyone = set(map(fold, names.filled))
    if len(named := {one: one.title for one in rest if fold(one.title) in everyone}) > 1:
        return named
    found = [c for c in rest if headers.says(headers.A_MATCH, id_in(c.title)) or is_a_day(c.title)]
    square = [one for one in rest if one.index > names.index and not headers.is_aside(one.title)]
    diagonal = list(zip(square, rows, strict=False))
    is_hollow = all(re.fullmatch(r"\D{0,3}", one(row)) for one, row in diagonal)
    is_hollow &= all({*word(c.title)} <= {*fold(names(r)), *digits} for c, r in diagonal)
    if is_hollow and 2 < len(rows) <= len(square) and all(one.title.isdigit() for one in found):
        return {one: names(row) for one, row in diagonal}
    found += sheet.holding("one_match") + [c for c in sheet.holding("results") if not c.is_exact]
    has_results = any(one.kind in (Kind.NUMBER, Kind.MARK) for one in found)
    return dict.fromkeys(found, "") if has_results and found[1:] else {}


def _down_the_side(sheet: Sheet, names: Column) -> bool:
    for column, opponent in _across(sheet, names).items():
        column.holds, column.of = "against" if opponent else "one_match", opponent
    return bool(sheet.holding("one_match", "against"))


def _of_a_row(sheet: Sheet) -> None:
    """Proposes the results where each row is one side's."""
    for holds in ("place", "score", "winner", "present", "absent", "side"):
        if (holds, sheet.options.order_by) != ("place", "score"):
            sheet.give(holds, sheet.headed(holds))
    for column in sheet.headed("result"):
        if column.kind is Kind.MARK or (column.kind in FIGURES and not sheet.one("place")):
            sheet.give("winner" if column.holds_marks else meaning_of(sheet, [column]), [column])
    sheet.give("present", (one for one in sheet.headed("date") if one.holds_marks))
    if not sheet.holding("date", "match"):
        sheet.give("round", (c for c in sheet.unread if word(c.title) in ("day", "week", "주차")))
    # A club that plays both games may have a column for each kind of score.
    if (score := sheet.one("score")) and not headers.counts_cards_left(score.title):
        sheet.give("cards_left", (c for c in sheet.unread if headers.counts_cards_left(c.title)))


def _columns_of_players(sheet: Sheet) -> None:
    # What stands beyond an empty column is a margin.
    block = takewhile(lambda one: one.title or one.kind or one.index < 3, sheet.unread)
    found = [one for one in block if one.kind is Kind.NUMBER or _has_wins_or_crosses(one)]
    titles = {word(one.title) for one in found} - {""}
    players = [one for one in found if word(owner_of(one.title, "present", "absent")) not in titles]
    players = [one for one in players if not headers.is_aside(one.title)]
    for holds in ("place", "score"):
        owners = {one: re.sub("(?i)^winning$", "", owner_of(one.title, holds)) for one in found}
        owned = [one for one, name in owners.items() if not headers.is_aside(name)]
        players = owned if owned[1:] else players
    is_data = any(kind_of(one.title) in FIGURES for one in players)
    if len([*players, *sheet.holding("results")]) > 1 and not (is_data or sheet.holding(*NAMES)):
        for column in players:
            column.holds = "results"


def _has_wins_or_crosses(column: Column) -> bool:
    wins = ("w", "win", "won", "승")
    said = (kind_of(t) is Kind.NUMBER or is_a_loss(t) or t.lower() in wins for t in column.filled)
    return column.kind is Kind.MARK and any(said)


def _of_each_player(sheet: Sheet) -> None:
    """Names each column's player, and gives them their other columns, such as `Ana played`."""
    for column in sheet.holding("results", "against"):
        owner = owner_of(column.title, "score", "place")
        column.of = column.of or owner or column.title or sheet.name_for(column)
    if players := {word(one.of): one.of for one in sheet.holding("results")}:
        for column in sheet.unread:
            for holds in ("present", "absent", "place"):
                if name := players.get(word(owner_of(column.title, holds))):
                    column.holds, column.of = holds, name
        lists = filter(_lists_several, sheet.unread)
        sheet.give("players", (one for one in lists if _mostly(one, map(fold, players.values()))))


def _pairs(sheet: Sheet) -> None:
    """Takes cells for partners if most are pairs. Under a team's header a comma makes one too."""
    columns = [one for one in sheet.holding("player") if not one.is_exact]
    texts = [text for one in columns for text in one.filled]
    in_teams = any(having(headers.TEAM, one.title) for one in columns)
    pairs = sum(len(parts_of(text)) > 1 if in_teams else is_a_pair(text) for text in texts)
    for column in columns if 2 * pairs > len(texts) else ():
        column.holds = "partners"
