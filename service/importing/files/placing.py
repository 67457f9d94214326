"""Decides each match's order from its places, scores and marked winners."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from events.games import game_called, game_key
from events.match.ranking import share_places
from events.messages import say
from service.importing.files.model import FileMatch, FileResult, Options, Problem, Reading

ORDERS = ("place", "score")


def is_in_doubt(matches: Sequence[FileMatch], options: Options) -> Problem | None:
    # A column called rank can hold the turn order. Then the winners and scores contradict it.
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
        on_a_page=say(
            "The places contradict the winners or scores in {count} of {total} matches, "
            "so they may be the turn order. Set “A match is decided by”."
        ),
    )
    return Problem("", cause, option="order_by")


def _contradictions(entries: Sequence[FileResult]) -> tuple[bool, bool] | None:
    """Says whether the highest and the lowest score winning are contradicted, if that shows."""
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


def lacks_a_first(match: FileMatch) -> Problem | None:
    # Joint winners may be written 1.5, 1.5 or 2, 2. Else the winner's row has gone astray.
    places = [entry.place for entry in match.entries if entry.place]
    if len(match.entries) < 2 or not places or min(places) <= places.count(min(places)):
        return None
    return match.problem(
        say("The match that begins here has no first place. Check its places and its number.")
    )


def parts_a_side(match: FileMatch) -> Problem | None:
    lines = {(entry.side, entry.place, entry.score) for entry in match.entries if entry.side}
    if lines and game_called(match.game or "").moves:
        return match.problem(say("{game} is not played in sides. Clear them.", game=match.game))
    if len(lines) == len({side for side, _, _ in lines}):
        return None
    return match.problem(
        say("In the match that begins here, partners have different results. Give them the same.")
    )


def learn_who_wins(matches: Sequence[FileMatch], reading: Reading, options: Options) -> None:
    # Marked winners who have the lowest scores show that the lowest score wins that game.
    games: defaultdict[str, list[FileMatch]] = defaultdict(list)
    for match in () if options.lowest_wins or options.highest_wins else matches:
        if not (match.says_who_wins or match.lowest_wins or game_called(match.game or "").moves):
            games[game_key(match.game or "")].append(match)
    for own in games.values():
        sides = Counter(map(_winners_side, own))
        if sides["lowest"] > 3 * sides["highest"]:
            reading.notices.append(say("The winners have the lowest scores, so the lowest wins."))
            for match in own:
                match.lowest_wins = True
        elif sides["lowest"] >= max(sides["highest"], 1) and any(map(_turns_on_scores, own)):
            cause = say(
                "Winners have the lowest score in {low} matches, and the highest in {high}. "
                "Say which wins: --lowest-wins, or --highest-wins.",
                low=sides["lowest"],
                high=sides["highest"],
                on_a_page=say(
                    "Winners have the lowest score in {low} matches, and the highest in {high}. "
                    "Set “The best score is”."
                ),
            )
            reading.problems.append(own[0].problem(cause, "lowest_wins"))


def _winners_side(match: FileMatch) -> str | None:
    won, lost = (
        [e.score for e in match.entries if e.winner is side and e.score is not None]
        for side in (True, False)
    )
    if not (won and lost):
        return None
    return "lowest" if max(won) < min(lost) else "highest" if min(won) > max(lost) else None


def _turns_on_scores(match: FileMatch) -> bool:
    placed = any(entry.place for entry in match.entries)
    return not placed and len({e.score for e in match.entries if not e.winner} - {None}) > 1


def place(match: FileMatch, options: Options) -> None:
    """Leaves each entry with its shared place: 1, 2, 2, 4, or none."""
    entries = match.entries
    match.lowest_wins |= options.lowest_wins or game_called(match.game or "").lowest_wins
    match.lowest_wins &= not options.highest_wins or game_called(match.game or "").lowest_wins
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
    sides = [entry.side or -index for index, entry in enumerate(entries)]
    places = share_places({sides[index]: key for index, key in keys.items()})
    for side, entry in zip(sides, entries, strict=True):
        entry.place = places.get(side)


def _by_score(entry: FileResult, sign: int) -> tuple[int, object]:
    if entry.winner:
        return 0, 0
    return (2, 0) if entry.score is None else (1, sign * entry.score)
