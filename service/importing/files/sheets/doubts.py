"""Tests a reading against its sheet, and asks about whatever it does not account for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from math import inf

from events.match.values import fold
from events.messages import say
from service.importing.files.model import FileMatch, Options, Problem
from service.importing.files.names import is_a_pair, parts_of
from service.importing.files.numbers import is_a_loss, number_in
from service.importing.files.roles import FINISHERS, NAMED_BY_THEIR_HEADERS
from service.importing.files.sheets import headers, totals
from service.importing.files.sheets.grouping import Group
from service.importing.files.sheets.sheet import Column, Kind, Sheet

_Groups = Sequence[Group]
_MATCHES_TRIED, _LARGEST_FIELD = 200, 40


def about_the_players(sheet: Sheet, groups: _Groups) -> Iterator[Problem]:
    columns = sheet.holding("results")
    names = {fold(one.of) for one in columns}
    # Three places, such as 1, 2 and 3, add up by their nature.
    scored = any((e.score or 0) > len(columns) for g in groups for e in g.match.entries)
    for one in (one for one in columns if not one.is_stated):
        first, _, last = fold(one.of).rpartition(" ")
        suspect = headers.sounds_computed(one.of) or (first in names and headers.is_aside(last))
        suspect |= all(map(headers.names_a_seat, names))
        if suspect or (scored and totals.is_no_result(sheet, one, columns, least=3)):
            yield sheet.about(one, say("{name} may be no player.", name=one.of), "player_columns")
    for one in (one for one in sheet.holding("player") if not one.is_exact):
        # `James, Ann` is in doubt only where James comes second too.
        lasts = {parts[-1] for text in one.filled if len(parts := parts_of(text)) > 1}
        pairs = (t for t in one.texts if is_a_pair(t) or ("," in t and t.split(",")[0] in lasts))
        if pair := next(pairs, None):
            yield sheet.question(one, say("{name} may be a pair.", name=pair), "partners", "player")
        elif fold(one.title) in map(fold, one.texts):
            yield sheet.question(one, say("A row repeats this header. Is it a player?"), "player")
        elif headers.having(headers.OPPONENT, one.title) and any(map(_mirror, pairwise(groups))):
            yield sheet.question(one, say("A match may have two rows."), "opponent", "player")
    if (teams := sheet.one("side")) and not teams.is_stated:
        won = [s for g in groups for s in g.match.sides if s[1:] and any(e.winner for e in s)]
        if won and not any(all(e.winner or e.place or e.score for e in side) for side in won):
            yield sheet.question(teams, say("No whole team is marked as winner."), "side", "ignore")


def _mirror(pair: tuple[Group, Group]) -> bool:
    one, other = ([(e.key, e.winner, e.score) for e in g.match.entries] for g in pair)
    return one == other[::-1] and pair[0].match.played == pair[1].match.played


def about_unread_columns(sheet: Sheet, groups: _Groups) -> Iterator[Problem]:
    known = {entry.key for group in groups for entry in group.match.entries}
    players, groups = sheet.holding("results"), groups[:_MATCHES_TRIED]
    # Beside full columns of numbers, words may be names under headers in another language.
    is_guessed = players and not any(one.is_stated or one.of != one.title for one in players)
    is_full = all(len(group.match.entries) == len(players) for group in groups)
    places = [int(one.of) for one in sheet.holding(*FINISHERS)]
    for one in (one for one in sheet.unread if not headers.is_a_note(one.title)):
        is_last = bool(places) and headers.word(one.title) in ("last", "lastplace", "꼴찌")
        if one.kind is Kind.WORDS and (is_last or _has_other_players(one, groups, known)):
            doubt = say("This column has players' names, and is not read.")
            roles = [f"finisher:{max(places) + 1}"] if places else ["player", "players"]
            yield sheet.question(one, doubt, *roles, "ignore")
        elif one.kind is Kind.WORDS and is_guessed and is_full and not sheet.one("winner"):
            if all(one(group.rows[0]) for group in groups):
                yield sheet.about(one, say("The players may be in this column."), "player_column")
        elif role := _like_a_result(sheet, one, groups):
            doubt = say("This column varies like a result, and is not read.")
            yield sheet.question(one, doubt, role, "ignore")


def _has_other_players(column: Column, groups: _Groups, known: set[str | None]) -> bool:
    own = [(group, {entry.key for entry in group.match.entries}) for group in groups]
    cells = [(fold(n), keys) for g, keys in own for row in g.rows for n in parts_of(column(row))]
    playing = [name in keys for name, keys in cells if name in known]
    return 3 * len(playing) >= len(cells) and not all(playing)


def _like_a_result(sheet: Sheet, column: Column, groups: _Groups) -> str | None:
    """Gives the role that an unread column may have."""
    title, own = column.title, sheet.holding(*NAMED_BY_THEIR_HEADERS)
    is_computed = headers.sounds_computed(title) and not headers.says(headers.EXTREME, title)
    if sheet.holding("place", *FINISHERS, "outcome") or is_computed:
        is_a_set = column.kind is Kind.BOTH_SCORES and sheet.one("outcome") and not is_computed
        return "outcome" if is_a_set and not headers.role_of(title) else None
    if column.kind is not Kind.NUMBER:
        return "winner" if any(map(is_a_loss, column.filled)) and not sheet.one("winner") else None
    if own:
        is_named = title and own[0].holds == "results" and not headers.role_of(title)
        is_among = column.index > own[0].index and sheet.columns[column.index - 1].title
        is_anothers = {w for one in own for w in headers.words(one.of)} & {*headers.words(title)}
        is_listed = sheet.lists_all_players and own[0].holds == "results"
        is_listed |= len(sheet.holding("against")) == len(sheet.rows)
        is_told = is_listed or is_anothers or totals.is_no_result(sheet, column, own)
        return own[0].holds if (is_named or is_among) and not is_told else None
    if headers.result_word(title, "score") and headers.seat_of(title) and not sheet.one("score"):
        return "score"
    orders = [order for group in groups if (order := _order_in(column, group)) is not None]
    fits = list(filter(None, orders))
    return fits[0] if len(fits) > 1 and 4 * len(fits) >= 3 * len(orders) else None


def _order_in(column: Column, group: Group) -> str | None:
    """Says if it parts those who are level, as places or as scores. It is "" if it fits neither."""
    ranks = [(entry.winner, entry.score or 0) for entry in group.match.entries]
    values = [number_in(column(row)) or 0 for row in group.rows]
    if len(values) != len(ranks):
        return None
    are_places = min(values) == 1 and max(values) <= len(values)
    in_order = [rank for _, rank in sorted(zip(values, ranks, strict=True), reverse=are_places)]
    if in_order != sorted(ranks) or (any(score for _, score in ranks) and not are_places):
        return ""
    return ("place" if are_places else "score") if len({*values}) > len({*ranks}) else None


def about_the_rows(sheet: Sheet, groups: _Groups, by_side: bool) -> Iterator[Problem]:
    hidden = [number for number, _ in sheet.rows if number in sheet.grid.hidden]
    if hidden and not sheet.options.hidden_rows:
        cause = say("Rows are hidden, beginning with this one: {count}.", count=len(hidden))
        yield Problem(sheet.grid.where(hidden[0]), cause, hidden[0], option="hidden_rows")
    if _may_be_places(sheet, sheet.options, [group.match for group in groups]):
        cause = say("The numbers of each match are small, so they may be places and not scores.")
        yield groups[0].match.problem(cause, "order_by")
    if sheet.holding("results") and not sheet.options.zero and _zeros_stand_out(sheet, groups):
        yield groups[0].match.problem(say("A 0 may mean that the player was not there."), "zero")
    if (size := sheet.options.rows_per_match) and groups and len(groups[-1].rows) != size:
        yield groups[-1].match.problem(say("The last match is short of rows."), "match_column")
    for group in groups if by_side and not (size or sheet.holding("match", "table")) else ():
        # 1, 2, 3, 1, 2, 3 on one day is two tables, and not three ties.
        places = Counter(side[0].place for side in group.match.sides)
        if places[1] > 1 and places[2] > 1:
            yield group.match.problem(say("This day may have several tables."), "match_column")
    owners = {row[0]: group for group in groups for row in group.rows} if by_side else {}
    order = [None, *(owners[number].match for number in sorted(owners)), None]
    for above, alone, below in zip(order, order[1:], order[2:], strict=False):
        if alone and len(alone.entries) == 1 and (row := _home_of(alone, above, below)):
            yield alone.problem(say("This may belong to the match of row {row}. Mend it.", row=row))


def _zeros_stand_out(sheet: Sheet, groups: _Groups) -> bool:
    every = [[entry.score for entry in group.match.entries] for group in groups]
    rest = [list(filter(None, scores)) for scores in every]
    are_close = all(one[1:] and 20 <= max(one) < 2 * min(one) for one in rest)
    is_full = all(len(scores) == len(sheet.holding("results")) for scores in every)
    return are_close and is_full and any(0 in scores for scores in every)


def _may_be_places(sheet: Sheet, options: Options, matches: Sequence[FileMatch]) -> bool:
    said = (headers.result_word(c.title, "score") or c.is_stated for c in sheet.holding("score"))
    is_said = all(said) and not sheet.holding("results", "one_match")
    is_said |= any((options.order_by, options.lowest_wins, options.highest_wins))
    if is_said or any(m.lowest_wins or e.winner or e.place for m in matches for e in m.entries):
        return False
    every = [n for m in matches if (n := [s[0].score for s in m.sides if s[0].score is not None])]
    small = [n for n in every if 1 <= min(n) <= max(n) <= _LARGEST_FIELD]
    # Places skip numbers where the field has others in it, such as a game's own racers.
    bests = sorted(map(min, small))
    leads = 1 in bests and (3 * bests.count(Decimal(1)) >= len(every) or bests[-1] < 4)
    runs_from_one = 4 * sum(max(n) <= len(n) for n in small) >= 3 * len(every) > 0
    return runs_from_one or (leads and len(small) == len(every) > 2)


def _home_of(alone: FileMatch, above: FileMatch | None, below: FileMatch | None) -> int | None:
    """Finds the first row of a match that a lone row beside it was probably meant for."""
    ids = [number_in(one.source_id or "") for one in (above, alone, below) if one]
    step = inf if above and below else 3
    runs_on = all(a is None or b is None or 0 < b - a < step for a, b in pairwise(ids))
    [entry] = alone.entries
    for match in (one for one in (above, below) if one and entry.place != 0):
        is_missed = entry.place and entry.place not in {e.place for e in match.entries}
        is_missed = is_missed or entry.winner > any(e.winner for e in match.entries)
        is_astray = above is below or is_missed or (not runs_on and alone.played == match.played)
        if is_astray and entry.key not in {e.key for e in match.entries}:
            return match.row
    return None
