"""Plays from BoardGameGeek's XML."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files import limits
from service.importing.files.apps.plays import game_named, note_wordy_scores, score_or_none
from service.importing.files.dates import Dates
from service.importing.files.model import BadFile, FileMatch, FileResult, Options, Problem, Reading
from service.importing.files.numbers import Scores, read_mark
from service.importing.files.sheet import name_in


def read(text: str, options: Options) -> Reading:
    root = _parse(text)
    reading = Reading(say("BoardGameGeek plays"))
    texts = [player.get("score", "") for player in root.iter("player")]
    scores = Scores(texts, options.decimal, ".")
    plays = root.findall("play")
    dates = Dates((play.get("date", "") for play in plays), options.date_order)
    for number, play in enumerate(plays, 1):
        place = f"Play {play.get('id', number)}"
        try:
            entries = [_entry(player, scores) for player in play.iter("player")]
            if why := _left_out(play, entries):
                reading.skipped[why] += 1
                continue
            item = next(play.iter("item"), Element("item"))
            game = game_named(item.get("name", ""), item.get("objectid", ""))
            played = dates.read(play.get("date", "").replace("0000-00-00", ""))
        except Malformed as error:
            reading.problems.append(Problem(place, error.cause, number))
            continue
        reading.matches.append(
            FileMatch(place, entries, game, played, False, play.get("id"), "boardgamegeek", number)
        )
    note_wordy_scores(reading, texts)
    if (total := root.get("total", "")).isdecimal() and len(total) < 10 and int(total) > len(plays):
        reading.notices.append(
            say("This is one page: {count} of {total} plays.", count=len(plays), total=total)
        )
    return reading


def _parse(text: str) -> Element:
    if text.count("<player ") > limits.ROWS or text.count("<") > limits.CELLS // 5:
        raise limits.past(f"{limits.ROWS:,} rows")
    try:
        # It is text by now, whatever encoding it declares.
        root: Element = ElementTree.fromstring(re.sub(r"^\s*<\?xml.*?\?>", "", text))
    except DefusedXmlException:
        raise limits.has_entities() from None
    except ParseError as error:
        cause = say("This XML is damaged ({why}). Export it again.", why=str(error))
        raise BadFile.because(cause) from None
    if root.tag != "plays":
        raise BadFile.because(say("This XML is not BoardGameGeek's plays. Save it as CSV or XLSX."))
    return root


def _entry(player: Element, scores: Scores) -> FileResult:
    name = player.get("name", "").strip() or player.get("username", "").strip()
    return FileResult(
        None if fold(name) in ("", "anonymous", "anonymous player") else name_in(name),
        score=score_or_none(scores, player.get("score", "")),
        winner=bool(read_mark(player.get("win", ""))),
    )


def _left_out(play: Element, entries: list[FileResult]) -> str | None:
    if read_mark(play.get("incomplete", "")):
        return "incomplete"
    if read_mark(play.get("nowinstats", "")):
        return "ignored"
    # BoardGameGeek does not say which games are co-operative, but in those everyone wins.
    return "cooperative" if len(entries) > 1 and all(entry.winner for entry in entries) else None
