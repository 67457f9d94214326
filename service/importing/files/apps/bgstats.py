"""An export of the BG Stats app."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec

from events.match.values import fold
from events.messages import say
from events.refusals import Malformed
from service.importing.files.apps import plays
from service.importing.files.dates import Dates
from service.importing.files.grids import as_text
from service.importing.files.model import BadFile, FileMatch, FileResult, Options, Problem, Reading
from service.importing.files.names import name_in
from service.importing.files.numbers import Scores

Flag = bool | int | None
_Names = dict[int, str | None]


class _Record(msgspec.Struct, rename="camel", kw_only=True):
    """Every field that Tablelog does not use is ignored."""


class _Player(_Record):
    id: int
    name: str = ""
    is_anonymous: Flag = False
    is_npc: Flag = False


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
    team: str | int | None = None


class _Play(_Record):
    game_ref_id: int
    uuid: str | None = None
    play_date: str | None = None
    ignored: Flag = False
    incomplete: Flag = False
    uses_teams: Flag = None
    manual_winner: Flag = False
    scoring_setting: int | None = 0
    """0 is the game's own, 1 the highest score, 2 the lowest, 3 none, and 4 to 6 co-operative."""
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
    for number, play in enumerate(export.plays, 1):
        if play.ignored or play.incomplete:
            reading.skipped["ignored" if play.ignored else "incomplete"] += 1
            continue
        try:
            match = _match(number, play, games[play.game_ref_id], names, scores)
            match.played = dates.read(play.play_date or "")
            reading.matches.append(match)
        except KeyError:
            cause = say("It names a player or game that the file lacks. Export it again.")
            reading.problems.append(Problem(say("Play {number}", number=number), cause, number))
        except Malformed as error:
            reading.problems.append(
                Problem(say("Play {number}", number=number), error.cause, number)
            )
    plays.note_wordy_scores(reading, texts)
    return reading


def _names(players: list[_Player]) -> _Names:
    # The app keeps two people of one name apart, and so must the table.
    seen: Counter[str] = Counter()
    names: _Names = {}
    for player in sorted(players, key=lambda player: player.id):
        name = None if player.is_anonymous or player.is_npc else player.name.strip()
        seen[fold(name or "")] += 1
        names[player.id] = f"{name} ({n})" if name and (n := seen[fold(name)]) > 1 else name or None
    return names


def _text(line: _Score) -> str:
    # The app's keypad can take off as well as add.
    return re.sub(r"(?<=\d) *-", "+-", as_text(line.score).replace("--", "+")).removesuffix("-")


def _match(number: int, play: _Play, game: _Game, names: _Names, scores: Scores) -> FileMatch:
    setting, lines = play.scoring_setting or 0, play.player_scores or []
    # A rank of 0 is not set, which is not the same as not finishing.
    last = max((line.rank or 0 for line in lines), default=0)
    by_hand = bool(play.manual_winner) and any(line.winner for line in lines)
    match = FileMatch(
        say("Play {number}", number=number), [], plays.game_named(game.name, str(game.bgg_id))
    )
    for line in lines:
        name, won = names[line.player_ref_id], bool(line.winner)
        rank = 1 if won and (by_hand or not line.rank) else (line.rank or last + 1) + by_hand
        score = plays.score_or_none(scores, _text(line))
        match.entries.append(FileResult(name and name_in(name), rank if last else None, score, won))
    match.source, match.source_id, match.row = "bgstats", play.uuid, number
    match.lowest_wins = setting in (2, 5) if setting else game.highest_wins == 0
    match.says_who_wins = setting in (1, 2) or game.highest_wins is not None
    if setting > 3 or (game.cooperative and not setting):
        plays.play_together(match)
    elif game.uses_teams if play.uses_teams is None else play.uses_teams:
        match.take_sides([as_text(line.team) for line in lines])
    return match
