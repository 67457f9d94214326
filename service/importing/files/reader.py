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
from service.importing.files import limits, model, placing
from service.importing.files.apps import bgstats, boardgamegeek
from service.importing.files.grids import Grid, as_text, csv_grid, delimiters, kept_rows
from service.importing.files.model import BadFile, FileMatch, FileResult, Options, Problem, Reading
from service.importing.files.sheets import finding
from service.importing.files.workbooks import is_a_workbook, workbook_grids

_NO_POINTS = say("A game that was played together, or that everybody lost, earns no points.")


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
        raise limits.past(say("{results} results", results=f"{limits.ROWS:,}"))
    if reading.layout:
        placing.without_place_zero(reading, options)
    every, reading.matches = reading.matches, []
    for match in every:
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
    placing.learn_who_wins(reported, reading, options)
    reading.problems += filter(None, [placing.is_in_doubt(reported, options)])
    # A cell that could not be read may be why a match is amiss, and is named already.
    asks = bool(reading.layout) and not reading.problems
    for match in reported:
        match.lost |= len(match.entries) > 1 and all(e.lost and not e.place for e in match.entries)
        if doubt := placing.share_partners_results(match) or (
            asks and placing.doubt_about(match, options)
        ):
            reading.problems.append(doubt)
        placing.place(match, options)
    asks &= not options.leave_out
    reading.matches = [match for match in reading.matches if _counts(match, reading, asks)]
    reading.problems.sort(key=lambda problem: problem.row or 0)
    return reading


def _counts(match: FileMatch, reading: Reading, asks: bool) -> bool:
    # An app marks what is no match. In a table that is more often a slip, so it `asks`.
    entries, is_together = match.entries, len(match.sides) == 1
    is_won = any((entry.winner or match.log) if is_together else entry.place for entry in entries)
    if len(entries) > 1 and (is_won or match.lost):
        match.game = match.game and str(read_game_name(match.game))
        reading.notices += [_NO_POINTS] if is_together or match.lost else []
        return True
    why = ("no_players", "solo", "no_result")[min(len(entries), 2)]
    if asks:
        cause = say("This would be left out: {why}. Mend it.", why=model.SKIPPED[why])
        reading.problems.append(match.problem(cause, "leave_out"))
    else:
        reading.skip(why, match.place)
    return False


def _problems_of(match: FileMatch) -> list[Problem]:
    if len(match.entries) > limits.PLAYERS_A_MATCH:
        cause = say("This match has over {limit} players.", limit=limits.PLAYERS_A_MATCH)
        return [match.problem(cause, "match_column")]
    keys = [entry.key for entry in match.entries if entry.name]
    if len(set(keys)) == len(keys):
        return []
    twice = next(entry.name for entry in match.entries if keys.count(entry.key) > 1)
    cause = say("{name} is twice in this match. Give namesakes different names.", name=twice)
    return [match.problem(cause, "match_column")]


def _by_form(data: bytes, options: Options) -> Reading:
    if is_a_workbook(data):
        return finding.read_workbook(data, options)
    text = _as_text(data)
    if re.match(r"\s*<[?!a-zA-Z]", text) and not re.match(r"\s*<[^>\n]*>[,;\t]", text):
        return boardgamegeek.read(text, options)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json(text, options)
    return finding.read_csv(text, options)


def grids_in(data: bytes) -> list[Grid]:
    """Reads the cells of a spreadsheet, whatever they mean."""
    if is_a_workbook(data):
        return workbook_grids(data)
    text = _as_text(data)
    return [csv_grid(text, delimiters(text)[0])]


def _as_text(data: bytes) -> str:
    try:
        return encodings.decode(data, encodings.TABLE)
    except Malformed as error:
        raise BadFile([Problem(say("Line {line}", line=1), error.cause, 1)]) from None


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
    return finding.read_grid(Grid(kept_rows(chain([header], cells))), options)


def _match_log(data: bytes) -> Reading:
    try:
        report = (log := read_log(data)).audit()
    except MalformedLog as refusal:
        problems = [Problem("", say("{error}", error=bad), bad.line) for bad in refusal.errors]
        raise BadFile(problems) from None
    reading = Reading(say("a match log"))
    for found in (one for one in report.findings if one.rule.kind is Kind.IMPOSSIBLE):
        line = log.lines[found.event - 1]
        reading.problems.append(Problem(say("Line {line}", line=line), found.message, line))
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
    match = FileMatch(say("The match"), entries, str(start.game), start.played, log=log)
    match.lowest_wins, match.lost = report.match.replay.table.lowest_wins, report.lost
    own_id = log.start.id and str(log.start.id)
    match.source, match.source_id, match.official = "log", own_id, not report.needs_referee
    reading.matches.append(match)
    return reading
