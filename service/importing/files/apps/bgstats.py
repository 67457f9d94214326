"""An export of the BG Stats app."""

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import msgspec

from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files.apps.plays import game_named, note_wordy_scores, score_or_none
from service.importing.files.dates import Dates
from service.importing.files.grids import as_text
from service.importing.files.model import BadFile, FileMatch, FileResult, Options, Problem, Reading
from service.importing.files.numbers import Scores
from service.importing.files.sheet import name_in

Flag = bool | int | None


class _Record(msgspec.Struct, rename="camel", kw_only=True):
    """Every field that Tablelog does not use is ignored."""


class _Player(_Record):
    id: int
    name: str = ""
    is_anonymous: Flag = False


class _Game(_Record):
    id: int
    name: str = ""
    bgg_id: int | None = None
    highest_wins: Flag = None
    cooperative: Flag = False
    uses_teams: Flag = False


class _Score(_Record):
    player_ref_id: int
    score: str | float | None = None
    rank: int | None = 0
    winner: Flag = False


class _Play(_Record):
    game_ref_id: int
    uuid: str | None = None
    play_date: str | None = None
    ignored: Flag = False
    incomplete: Flag = False
    uses_teams: Flag = None
    scoring_setting: int | None = 0
    """1 for the highest score, 2 for the lowest, and else the game's own."""
    player_scores: list[_Score] | None = None


class _Export(_Record):
    players: list[_Player]
    games: list[_Game]
    plays: list[_Play]


def read(document: Mapping[str, Any], options: Options) -> Reading:
    try:
        export = msgspec.convert(document, _Export, strict=False)
    except msgspec.ValidationError as error:
        cause = say("This BG Stats export is damaged ({why}). Export it again.", why=str(error))
        raise BadFile.because(cause) from None
    reading = Reading(say("a BG Stats export"))
    names, games = _names(export.players), {game.id: game for game in export.games}
    texts = [_text(line) for play in export.plays for line in play.player_scores or ()]
    scores = Scores(texts, options.decimal, ".")
    dates = Dates((play.play_date or "" for play in export.plays), options.date_order)
    odd: list[str] = []
    for number, play in enumerate(export.plays, 1):
        try:
            if why := _left_out(play, games[play.game_ref_id]):
                reading.skipped[why] += 1
                continue
            match = _match(number, play, games[play.game_ref_id], names, scores, odd)
            match.played = dates.read(play.play_date or "")
            reading.matches.append(match)
        except KeyError:
            cause = say("It names a player or game that the file lacks. Export it again.")
            reading.problems.append(Problem(f"Play {number}", cause, number))
        except Malformed as error:
            reading.problems.append(Problem(f"Play {number}", error.cause, number))
    note_wordy_scores(reading, texts)
    if odd:
        reading.notices.append(
            say("These sums make no sense, and were left out: {sums}.", sums=odd[:5])
        )
    return reading


def _names(players: list[_Player]) -> dict[int, str | None]:
    # The app keeps two people of one name apart, and so must the table.
    seen: Counter[str] = Counter()
    names: dict[int, str | None] = {}
    for player in sorted(players, key=lambda player: player.id):
        name = None if player.is_anonymous else player.name.strip()
        seen[fold(name or "")] += 1
        names[player.id] = f"{name} ({n})" if name and (n := seen[fold(name)]) > 1 else name or None
    return names


def _left_out(play: _Play, game: _Game) -> str | None:
    if play.ignored or play.incomplete:
        return "ignored" if play.ignored else "incomplete"
    if game.cooperative:
        return "cooperative"
    return "teams" if (game.uses_teams if play.uses_teams is None else play.uses_teams) else None


def _text(line: _Score) -> str:
    # The app's keypad can take off as well as add.
    return re.sub(r"(?<=\d) *-", "+-", as_text(line.score).replace("--", "+")).removesuffix("-")


def _score(line: _Score, scores: Scores, decided: bool, odd: list[str]) -> Decimal | None:
    # Where the play says who won, a sum that makes no sense need not hold up the file.
    try:
        return score_or_none(scores, _text(line))
    except Malformed:
        if decided:
            odd.append(as_text(line.score))
            return None
        raise Malformed(
            "{value} is not a score. Write a number, or leave it blank.", value=line.score
        ) from None


def _match(
    number: int,
    play: _Play,
    game: _Game,
    names: Mapping[int, str | None],
    scores: Scores,
    odd: list[str],
) -> FileMatch:
    lines = play.player_scores or []
    # A rank of 0 is not set, which is not the same as not finishing.
    last = max((line.rank or 0 for line in lines), default=0)
    entries = [
        FileResult(
            (name := names[line.player_ref_id]) and name_in(name),
            (line.rank or (1 if line.winner else last + 1)) if last > 0 else None,
            _score(line, scores, last > 0 or any(one.winner for one in lines), odd),
            bool(line.winner),
        )
        for line in lines
    ]
    return FileMatch(
        f"Play {number}",
        entries,
        game_named(game.name, str(game.bgg_id)),
        lowest_wins={1: False, 2: True}.get(play.scoring_setting or 0, game.highest_wins == 0),
        says_who_wins=play.scoring_setting in (1, 2) or game.highest_wins is not None,
        source_id=play.uuid,
        source="bgstats",
        row=number,
    )
