"""Reads a results file of any form. The form is recognised from the content."""

import re
from decimal import Decimal
from itertools import chain

import msgspec

from events.formats import text as encodings
from events.formats.lines import MalformedLog, bad_json
from events.formats.logs import read_log
from events.games import game_key, read_game_name
from events.match.report import Status
from events.match.rules import Kind
from events.messages import say
from events.refusals import Malformed
from service.importing.files import limits, placing, spreadsheets
from service.importing.files.apps import bgstats, boardgamegeek
from service.importing.files.grids import Grid, as_text, csv_grid, delimiters, kept_rows
from service.importing.files.model import (
    SKIPPED,
    BadFile,
    FileMatch,
    FileResult,
    Options,
    Problem,
    Reading,
)
from service.importing.files.workbooks import is_a_workbook, xlsx_grids


def read_results(data: bytes, options: Options) -> Reading:
    """Reads the matches that count, each with its places. Raises BadFile with every problem."""
    reading = read_despite_problems(data, options)
    if reading.problems:
        raise BadFile(reading.problems)
    return reading


def read_despite_problems(data: bytes, options: Options) -> Reading:
    """Reads for a preview. It still raises BadFile where nothing at all can be read."""
    if len(data) > limits.FILE_BYTES:
        raise limits.past("32 MiB")
    reading = _by_form(data, options)
    if sum(len(match.entries) for match in reading.matches) > limits.ROWS:
        raise limits.past(f"{limits.ROWS:,} results")
    found, reading.matches = reading.matches, []
    for match in found:
        match.game = match.game or options.game
        listed = options.club_games.get(key := game_key(match.game or ""))
        if listed and listed.lowest_wins and not match.says_who_wins:
            match.lowest_wins = True
        if options.game and game_key(options.game) not in (listed.keys if listed else [key]):
            reading.skipped["other_game"] += 1
        else:
            reading.matches.append(match)
            reading.problems += _problems_of(match)
    reported = [match for match in reading.matches if not match.log]
    if doubt := placing.is_in_doubt(reported, options):
        reading.problems.append(doubt)
    elif options.order_by != "score" and not reading.problems:
        reading.problems += filter(None, map(placing.lacks_a_first, reported))
    reading.problems += filter(None, map(placing.parts_a_side, reported))
    placing.learn_who_wins(reported, reading, options)
    # A cell that could not be read may be why a match is short, and is named already.
    asks = bool(reading.layout) and not (options.leave_out or reading.problems)
    reading.matches = [m for m in reading.matches if _counts(m, reading, options, asks)]
    reading.problems.sort(key=lambda problem: problem.row or 0)
    return reading


def _counts(match: FileMatch, reading: Reading, options: Options, asks: bool) -> bool:
    # An app marks what is no match. In a table that is more often a slip, so it `asks`.
    if not match.log:
        placing.place(match, options)
    if match.log and (match.lost or match.log.start.is_cooperative):
        reading.notices.append(
            say("A game that was played together, or that everybody lost, earns no points.")
        )
        return True
    if len(match.entries) > 1 and any(entry.place for entry in match.entries):
        match.game = match.game and str(read_game_name(match.game))
        return True
    why = ("no_players", "solo", "no_result")[min(len(match.entries), 2)]
    if asks:
        cause = say(
            "This would be left out: {why}. Mend it, or leave all such out: --leave-out.",
            why=SKIPPED[why],
            on_a_page=say(
                "This would be left out: {why}. "
                "Mend it, or tick “Leave out matches with one player or no result”."
            ),
        )
        reading.problems.append(match.problem(cause, "leave_out"))
    else:
        reading.skip(why, match.place)
    return False


def _problems_of(match: FileMatch) -> list[Problem]:
    if len(match.entries) > limits.PLAYERS_A_MATCH:
        cause = say(
            "This match has over {limit} players. Add a match column, or name it: --match-column.",
            limit=limits.PLAYERS_A_MATCH,
            on_a_page=say(
                "This match has over {limit} players. "
                "Add a column that tells the matches apart, or set it to “Match number”."
            ),
        )
        return [match.problem(cause, "match_column")]
    keys = [entry.key for entry in match.entries if entry.name]
    if len(set(keys)) == len(keys):
        return []
    twice = next(entry.name for entry in match.entries if keys.count(entry.key) > 1)
    cause = say(
        "{name} is twice in the match that begins here. Give namesakes different names, "
        "or separate matches different ids (--match-column NAME).",
        name=twice,
        on_a_page=say(
            "{name} is twice in the match that begins here. "
            "Give namesakes different names, or give each match its own number."
        ),
    )
    return [match.problem(cause)]


def _by_form(data: bytes, options: Options) -> Reading:
    if is_a_workbook(data):
        return spreadsheets.read_xlsx(data, options)
    text = _as_text(data)
    if re.match(r"\s*<[?!a-zA-Z]", text) and not re.match(r"\s*<[^>\n]*>[,;\t]", text):
        return boardgamegeek.read(text, options)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json(text, options)
    return spreadsheets.read_csv(text, options)


def grids_in(data: bytes) -> list[Grid]:
    """Reads the cells of a spreadsheet, whatever they mean."""
    if is_a_workbook(data):
        return xlsx_grids(data)
    text = _as_text(data)
    return [csv_grid(text, delimiters(text)[0])]


def _as_text(data: bytes) -> str:
    try:
        return encodings.decode(data, encodings.TABLE)
    except Malformed as error:
        raise BadFile([Problem("Line 1", error.cause, 1)]) from None


def _json(text: str, options: Options) -> Reading:
    if re.search(r'"type"\s*:\s*"\s*start\s*"', text[:70_000], re.I):
        return _match_log(text.encode())
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFile.because(bad_json(error).cause) from None
    if isinstance(document, dict) and "plays" in document:
        return bgstats.read(document, options)
    rows = document.get("results") if isinstance(document, dict) else document
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        cause = say("This JSON is not a match log, a BG Stats export or exported results.")
        raise BadFile.because(cause)
    header = list({key: None for row in rows for key in row})
    cells = ([as_text(row.get(key)) for key in header] for row in rows)
    return spreadsheets.read_grid(Grid(kept_rows(chain([header], cells))), options)


def _match_log(data: bytes) -> Reading:
    try:
        report = (log := read_log(data)).audit()
    except MalformedLog as refusal:
        raise BadFile(
            [Problem("", say("{error}", error=bad), bad.line) for bad in refusal.errors]
        ) from None
    reading = Reading(say("a match log"))
    for finding in report.findings:
        if finding.rule.kind is Kind.IMPOSSIBLE:
            line = log.lines[finding.event - 1]
            reading.problems.append(Problem(f"Line {line}", finding.message, line))
    if log.start.bots:
        reading.notices.append(say("A bot played in this match, so it counts in no league."))
    if report.status is not Status.FINISHED or log.start.bots:
        reading.skipped["incomplete"] += 1
        return reading
    entries = [
        FileResult(
            None if line.player.anonymous else line.player.label,
            line.place,
            None if line.score is None else Decimal(line.score),
            id=line.player.link,
            side=report.match.replay.start.side_of(line.player),
        )
        for line in report.scoreboard
    ]
    start = report.match.replay.start
    match = FileMatch("The match", entries, str(start.game), start.played, log=log)
    match.lowest_wins, match.lost = report.match.replay.table.lowest_wins, report.lost
    own_id = log.start.id and str(log.start.id)
    match.source, match.source_id, match.official = "log", own_id, not report.needs_referee
    reading.matches.append(match)
    return reading
