"""What the apps that log plays have in common."""

from collections.abc import Iterable
from decimal import Decimal

from events.games import GAMES
from events.messages import say
from service.importing.files.model import Reading
from service.importing.files.numbers import Scores, is_blank, looks_like_a_score
from service.importing.files.sheet import name_in

_BY_BOARDGAMEGEEK_ID = {game.boardgamegeek_id: game.name for game in GAMES}


def game_named(name: str, boardgamegeek_id: str) -> str | None:
    return _BY_BOARDGAMEGEEK_ID.get(boardgamegeek_id) or (
        name_in(name[:100]) if name.strip() else None
    )


def score_or_none(scores: Scores, text: str) -> Decimal | None:
    # The apps take any words for a score, such as `5 stars`. The winner's mark then decides.
    return scores.read(text) if looks_like_a_score(text) else None


def note_wordy_scores(reading: Reading, texts: Iterable[str]) -> None:
    if wordy := [text for text in texts if not (is_blank(text) or looks_like_a_score(text))]:
        reading.notices.append(
            say(
                "Scores that are not numbers were left out: {count}, such as {example}.",
                count=len(wordy),
                example=wordy[0][:40],
            )
        )
