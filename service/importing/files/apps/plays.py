"""What the apps that log plays have in common."""

from collections.abc import Sequence
from decimal import Decimal

from events.games import GAMES
from events.messages import say
from service.importing.files.model import FileMatch, Reading
from service.importing.files.names import name_in
from service.importing.files.numbers import Scores, is_blank, looks_like_a_score

_BY_BOARDGAMEGEEK_ID = {game.boardgamegeek_id: game.name for game in GAMES}


def game_named(name: str, boardgamegeek_id: str) -> str | None:
    own = name_in(name[:100]) if name.strip() else None
    return _BY_BOARDGAMEGEEK_ID.get(boardgamegeek_id) or own


def score_or_none(scores: Scores, text: str) -> Decimal | None:
    # The apps take any words for a score, such as `5 stars`. The winner's mark then decides.
    return scores.read(text) if looks_like_a_score(text) else None


def note_wordy_scores(reading: Reading, texts: Sequence[str]) -> None:
    if wordy := [text[:40] for text in texts if not (is_blank(text) or looks_like_a_score(text))]:
        told = say("Scores that are not numbers were left out, such as {some}.", some=wordy[:3])
        reading.notices.append(told)


def play_together(match: FileMatch) -> None:
    """Makes it a co-operative game. Where only some won, they were a side against the rest."""
    match.take_sides([str(entry.winner) for entry in match.entries])
    match.lost = not any(entry.winner for entry in match.entries)
    for entry in match.entries:
        entry.place = None
