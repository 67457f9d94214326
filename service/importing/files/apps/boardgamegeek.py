"""Plays from BoardGameGeek's XML."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from events.games import game_called
from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files import limits
from service.importing.files.apps import plays
from service.importing.files.dates import Dates
from service.importing.files.model import BadFile, FileMatch, FileResult, Options, Problem, Reading
from service.importing.files.names import name_in
from service.importing.files.numbers import Scores, number_in, read_mark

_LEFT_OUT = {"incomplete": "incomplete", "nowinstats": "ignored"}


def read(text: str, options: Options) -> Reading:
    root = _parse(text)
    reading = Reading(say("BoardGameGeek plays"))
    texts = [player.get("score", "") for player in root.iter("player")]
    scores = Scores(texts, options.decimal, ".")
    every = root.findall("play")
    dates = Dates((play.get("date", "") for play in every), options.date_order)
    for number, play in enumerate(every, 1):
        place = say("Play {number}", number=play.get("id", number))
        item = next(play.iter("item"), Element("item"))
        if marked := [why for flag, why in _LEFT_OUT.items() if read_mark(play.get(flag, ""))]:
            reading.skipped[marked[0]] += 1
            continue
        try:
            entries = [_entry(player, scores) for player in play.iter("player")]
            game = plays.game_named(item.get("name", ""), item.get("objectid", ""))
            played = dates.read(play.get("date", "").replace("0000-00-00", ""))
        except Malformed as error:
            reading.problems.append(Problem(place, error.cause, number))
            continue
        match = FileMatch(place, entries, game, played, source_id=play.get("id"), row=number)
        match.source = "boardgamegeek"
        # A team is written as its players' colour.
        colours = [fold(player.get("color", "")) for player in play.iter("player")]
        lines = {(colour, e.winner, e.score) for colour, e in zip(colours, entries, strict=True)}
        if len(lines) == len(set(colours)) > 1 and not game_called(game or "").moves:
            match.take_sides(colours)
        reading.matches.append(match)
    _find_the_cooperative(reading.matches)
    plays.note_wordy_scores(reading, texts)
    total = number_in(root.get("total", "")) or 0
    if total > len(every) or root.get("page", "1") not in ("", "0", "1"):
        reading.is_partial = True
        told = say("This is one page of {total} plays, so a sync removes none.", total=total)
        reading.notices.append(told)
    return reading


def _find_the_cooperative(matches: list[FileMatch]) -> None:
    """The list does not say which games are. In those, all win or lose together in every play."""
    marks = [(match, {entry.winner for entry in match.entries}) for match in matches]
    contested = {match.game for match, won in marks if len(won) > 1}
    won_by_all = {match.game for match, won in marks if won == {True} and match.entries[1:]}
    for match, won in marks:
        scores = {entry.score for entry in match.entries}
        is_a_draw = won == {True} and len(match.entries) == 2 and scores != {None}
        is_told = match.game in won_by_all or scores != {None}
        is_contested = match.game in contested or is_a_draw or game_called(match.game or "").moves
        if len(scores) == 1 and is_told and not is_contested:
            plays.play_together(match)


def _parse(text: str) -> Element:
    if text.count("<player ") > limits.ROWS or text.count("<") > limits.CELLS // 5:
        raise limits.too_long()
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
        score=plays.score_or_none(scores, player.get("score", "")),
        winner=bool(read_mark(player.get("win", ""))),
    )
