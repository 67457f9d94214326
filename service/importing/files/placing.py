"""Decides each match's order from its places, scores and marked winners."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from events.games import game_called
from events.match.ranking import share_places
from events.messages import say
from service.importing.files.model import FileMatch, FileResult, Options, Problem

ORDERS = ("place", "score")


def is_in_doubt(matches: Sequence[FileMatch], options: Options) -> Problem | None:
    """A column called rank can hold the turn order. Then the winners and scores contradict it."""
    if options.order_by or any(entry.id for match in matches[:1] for entry in match.entries):
        return None
    against = [_contradictions(match.entries) for match in matches]
    testable = [found for found in against if found]
    # Scores may run either way, but they must run one way throughout.
    wrong = min(sum(found[way] for found in testable) for way in (0, 1))
    if 2 * wrong <= len(testable):
        return None
    cause = say(
        "The places contradict the winners or scores in {count} of {total} matches, so they may "
        "be the turn order. Say which decides: --order-by place, or --order-by score.",
        count=wrong,
        total=len(testable),
    )
    return Problem("", cause, option="order_by")


def _contradictions(entries: Sequence[FileResult]) -> tuple[bool, bool] | None:
    """If the highest score wins, and if the lowest does. None with nothing to compare."""
    placed = sorted((e for e in entries if e.place), key=lambda entry: entry.place or 0)
    if not placed:
        return None
    if winners := [entry for entry in placed if entry.winner]:
        beaten = winners[0].place != placed[0].place
        if beaten or all(entry.score is None for entry in placed):
            return beaten, beaten
    scored = [(entry.place, entry.score) for entry in placed if entry.score is not None]
    steps = [b - a for (p, a), (q, b) in pairwise(scored) if p != q]
    return (any(step > 0 for step in steps), any(step < 0 for step in steps)) if steps else None


def place(match: FileMatch, options: Options) -> None:
    """Leaves each entry with its shared place: 1, 2, 2, 4, or none."""
    entries = match.entries
    match.lowest_wins |= options.lowest_wins or game_called(match.game or "").lowest_wins
    keys: dict[int, Any]
    if any(entry.place for entry in entries) and options.order_by != "score":
        keys = {index: entry.place for index, entry in enumerate(entries) if entry.place}
    elif any(entry.winner or entry.score is not None for entry in entries):
        sign = 1 if match.lowest_wins else -1
        keys = {
            index: _by_score(entry, sign) for index, entry in enumerate(entries) if entry.finished
        }
    else:
        keys = {}
    places = share_places(keys)
    for index, entry in enumerate(entries):
        entry.place = places.get(index)


def _by_score(entry: FileResult, sign: int) -> tuple[int, object]:
    if entry.winner:
        return 0, 0
    return (2, 0) if entry.score is None else (1, sign * entry.score)
