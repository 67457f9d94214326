"""A row for each match, and a column for each player."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from events.messages import say
from service.importing.files import headers
from service.importing.files.dates import looks_like_a_date
from service.importing.files.grids import NumberedCells
from service.importing.files.model import FileMatch, FileResult
from service.importing.files.numbers import (
    Scores,
    did_not_finish,
    is_blank,
    looks_like_a_result,
    looks_like_a_score,
    read_place,
)
from service.importing.files.shapes import computed
from service.importing.files.sheet import Sheet, cell, is_away, name_in

_Figures = dict[str | None, Decimal]
_MOST_ROWS_OF_TOTALS = 3
_MAY_SUM_UP = say(
    "This row may sum up the others. If it does, call it Total. "
    "If it is a match, give it a number or a date like theirs."
)


def player_columns(sheet: Sheet) -> dict[int, str]:
    """Finds the players' columns, or none unless the table clearly has this shape."""
    header, options = sheet.header, sheet.options
    if options.player_columns:
        found = _called(sheet, options.player_columns)
        return found if len(found) == len(options.player_columns) else {}
    also = _called(sheet, options.also_players)
    if not also and (sheet.roles.keys() & {"player", "place"} or any(map(_is_data, header))):
        return {}
    owners = {i: owner for i, text in enumerate(header) if (owner := headers.score_owner(text))}
    owners = {
        i: name
        for i, name in owners.items()
        if not headers.is_aside(name) and name.lower() != "winning"
    }
    players = (owners if len(owners) > 1 else _columns_of_numbers(sheet, sure=bool(also))) | also
    return dict(sorted(players.items())) if len(players) > 1 else {}


def _called(sheet: Sheet, names: Sequence[str]) -> dict[int, str]:
    found = (headers.column_called(sheet.header, name) for name in names)
    titles = {index: sheet.header[index] for index in found if index is not None}
    return {index: headers.score_owner(text) or text for index, text in titles.items()}


def _is_data(text: str) -> bool:
    return looks_like_a_score(text) or looks_like_a_date(text)


def _columns_of_numbers(sheet: Sheet, sure: bool) -> dict[int, str]:
    players: dict[int, str] = {}
    words = gaps = False
    titles = set(map(headers.word, sheet.header))
    for index, text in enumerate(sheet.header):
        cells = list(sheet.column(index))
        filled = [value for value in cells if not is_blank(value)]
        if not text and not filled and len(players) > 1:
            break  # What stands beyond an empty column is a margin.
        marks = (presence := headers.presence_of(text)) and presence[0] in titles
        if headers.is_aside(text) or index in sheet.roles.values() or marks or not filled:
            continue
        if sheet.holds_results(index):
            players[index] = text
            gaps |= len(filled) < len(cells)
        else:
            words |= len(filled) == len(cells)
    # A full column of words beside full columns of numbers may be names, places and scores
    # under headers in another language.
    doubtful = words and not gaps and "winner" not in sheet.roles
    if "score" in sheet.roles:
        total = sheet.roles["score"]
        is_a_total = computed.adds_up(sheet, total, players) or headers.sounds_computed(
            sheet.header[total]
        )
        doubtful = doubtful or words or not is_a_total
    return {} if doubtful and not sure else players


def read_by_player(sheet: Sheet) -> None:
    sheet.reading.form = say("a column for each player")
    players = {index: name_in(name) for index, name in player_columns(sheet).items()}
    sheet.roles.pop("score", None)
    attendance = _attendance(sheet, players)
    sheet.used = {index: ("results", name) for index, name in players.items()}
    sheet.used |= {mark: ("present", players[i]) for i, (mark, _) in attendance.items()}
    sheet.reading.notices.append(
        say("The players' columns are: {names}.", names=list(players.values()))
    )
    scores, in_places = sheet.scores_in(players), are_places(sheet, players)
    rows = [row for row in sheet.rows if not all(is_blank(cell(row, index)) for index in players)]
    while rows and (
        headers.is_a_summary(label := next(filter(None, rows[-1][1])))
        or headers.is_an_extreme(label)
    ):
        rows.pop()
    rows = _without_odd_last_rows(sheet, rows)
    for row, match in sheet.matches_by_row(rows):
        for index, name in players.items():
            if not (index in attendance and is_away(sheet, row, *attendance[index], index)):
                match.entries += result_in(sheet, row, index, name, None if in_places else scores)
        sheet.mark_winners(row, match.entries)
    _drop_totals(sheet, rows)
    if not in_places:
        ask_if_they_are_places(sheet)
    if not sheet.options.player_columns:
        computed.ask_about(sheet, players, _called(sheet, sheet.options.also_players))


def _without_odd_last_rows(sheet: Sheet, rows: list[NumberedCells]) -> list[NumberedCells]:
    # Under numbered or dated matches, a row that has only words for a label may sum them up.
    label = sheet.roles.get("match", sheet.roles.get("date", sheet.roles.get("game")))
    numbered = [n for n, row in enumerate(rows) if any(map(str.isdigit, cell(row, label)))]
    odd = [row for row in rows[numbered[-1] + 1 :] if cell(row, label)] if numbered[1:] else []
    if label is None or sum(bool(cell(row, label)) for row in rows) > len(numbered) + len(odd):
        return rows
    for row in odd:
        sheet.problem(row, label, _MAY_SUM_UP)
    return rows[: rows.index(odd[0])] if odd else rows


def _attendance(sheet: Sheet, players: dict[int, str]) -> dict[int, tuple[int, bool]]:
    """Finds the column that marks each player, and whether a tick there means present."""
    by_name = {headers.word(name): index for index, name in players.items()}
    marks = (
        (i, headers.presence_of(text)) for i, text in enumerate(sheet.header) if i not in players
    )
    return {by_name[of[0]]: (index, of[1]) for index, of in marks if of and of[0] in by_name}


def are_places(sheet: Sheet, columns: Iterable[int]) -> bool:
    texts = {text for index in columns for text in sheet.column(index) if not is_blank(text)}
    ordinals = sum(looks_like_a_result(text) and not looks_like_a_score(text) for text in texts)
    return sheet.options.order_by == "place" or 2 * ordinals > len(texts)


def result_in(
    sheet: Sheet, row: NumberedCells, index: int, name: str, scores: Scores | None
) -> list[FileResult]:
    """Reads a cell's result, if it has one. Without `scores`, the cell holds a place."""
    if is_blank(text := cell(row, index)):
        return []
    place = None if scores else sheet.read(row, index, read_place)
    score = sheet.read(row, index, scores.read) if scores else None
    return [FileResult(name, place, score, finished=not did_not_finish(text))]


def ask_if_they_are_places(sheet: Sheet) -> None:
    # Where every match holds 1 to N, reading them as scores would turn the table upside down.
    options, matches = sheet.options, sheet.reading.matches
    if options.order_by or options.lowest_wins or options.highest_wins or sheet.counts_cards_left:
        return
    if any(entry.winner for match in matches for entry in match.entries):
        return  # The winners show which way the numbers run.
    every = [[e.score for e in match.entries if e.score is not None] for match in matches]
    ranked = [
        bool(n) and min(n) >= 1 and max(n) <= len(m.entries)
        for n, m in zip(every, matches, strict=True)
    ]
    if matches and 4 * sum(ranked) >= 3 * len(matches):
        cause = say(
            "The numbers of each match run from 1 up, so they may be places and not scores. "
            "Say which: --order-by place, or --order-by score.",
            on_a_page=say(
                "The numbers of each match run from 1 up, so they may be places and not scores. "
                "Set “A match is decided by”."
            ),
        )
        sheet.reading.problems.append(matches[0].problem(cause, "order_by"))


def _drop_totals(sheet: Sheet, rows: Sequence[NumberedCells]) -> None:
    # The last rows are no matches if they have no label, and add up or average those above.
    matches = sheet.reading.matches
    for end in range(max(len(matches) - _MOST_ROWS_OF_TOTALS, 2), len(matches)):
        labelled = any(cell(row, index) for row in rows[end:] for index in sheet.roles.values())
        if labelled:
            continue
        figures = _totals_and_means(matches[:end])
        if sheet.roles and _counts_the_wins(matches[:end], matches[end]):
            sheet.reading.problems.append(matches[end].problem(_MAY_SUM_UP))
        if _is_one_of(figures, matches[end]):
            for match in matches[end:]:
                if _is_one_of(figures, match):
                    sheet.reading.notices.append(say("Row {row} holds totals.", row=match.row))
                else:
                    cause = say("This row comes after the totals. Move it up, or call it Total.")
                    sheet.reading.problems.append(match.problem(cause))
            del matches[end:]
            return


def _counts_the_wins(matches: Sequence[FileMatch], last: FileMatch) -> bool:
    best = (max(m.entries, key=lambda entry: entry.score or 0) for m in matches if m.entries)
    own = Counter({entry.key: entry.score or 0 for entry in last.entries})
    return own == Counter(entry.key for entry in best)


def _totals_and_means(matches: Iterable[FileMatch]) -> tuple[_Figures, _Figures]:
    scores: defaultdict[str | None, list[Decimal]] = defaultdict(list)
    for entry in (entry for match in matches for entry in match.entries):
        scores[entry.key] += [] if entry.score is None else [entry.score]
    totals = {key: sum(own, Decimal(0)) for key, own in scores.items() if own}
    return totals, {key: total / len(scores[key]) for key, total in totals.items()}


def _is_one_of(figures: tuple[_Figures, _Figures], match: FileMatch) -> bool:
    # Whole numbers can equal the means by chance, so only a row with a fraction is those.
    (totals, means), own = figures, {entry.key: entry.score or 0 for entry in match.entries}
    near = own.keys() == means.keys() and all(20 * abs(own[k] - means[k]) <= 1 for k in own)
    return Counter(own) == Counter(totals) or (near and any(n % 1 for n in own.values()))
