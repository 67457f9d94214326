"""Decides each match's order from its places, scores and marked winners."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from events.games import game_called, game_key
from events.match.ranking import share_places
from events.messages import say
from service.importing.files.model import FileMatch, Options, Problem, Reading

ORDERS = ("place", "score")


def is_in_doubt(matches: Sequence[FileMatch], options: Options) -> Problem | None:
    # A column called rank can hold the turn order. Then the scores contradict it.
    if options.order_by or any(entry.id for match in matches[:1] for entry in match.entries):
        return None
    testable = list(filter(None, map(_steps_in_score, matches)))
    # Scores may run either way, but they must run one way throughout.
    wrong = min(sum(any(way * step > 0 for step in one) for one in testable) for way in (1, -1))
    cause = say("The places contradict the scores, so they may be the turn order.")
    return Problem("", cause, option="order_by") if 2 * wrong > len(testable) else None


def _steps_in_score(match: FileMatch) -> list[Decimal]:
    scored = sorted((e.place, e.score) for e in match.entries if e.place and e.score is not None)
    return [b - a for (p, a), (q, b) in pairwise(scored) if p != q]


def without_place_zero(reading: Reading, options: Options) -> None:
    """Place 0 registers a player, or marks one absent, unless places are counted from 0."""
    zeros = [m for m in reading.matches if any(entry.place == 0 for entry in m.entries)]
    firsts = [m for m in zeros if [e.place for e in m.entries].count(0) == 1 < len(m.entries)]
    if 2 * len(firsts) > len(reading.matches):
        reading.problems.append(firsts[0].problem(say("Places begin at 0. Count them from 1.")))
    elif not options.leave_out:
        cause = say("0 is not a place. Write DNF for one who did not finish.")
        reading.problems += (match.problem(cause, "leave_out") for match in zeros)
    for match in zeros:
        match.entries = [entry for entry in match.entries if entry.place != 0]
        reading.skip("place_zero", match.place)
    reading.matches = [match for match in reading.matches if match.entries]


def doubt_about(match: FileMatch, options: Options) -> Problem | None:
    """Asks about a match with no first place, or whose order contradicts its winner or its draw."""
    sides = [side[0] for side in match.sides]
    places = [one.place for one in sides if one.place and options.order_by != "score"]
    first = min(places, default=1)
    # Joint winners may be written 1.5, 1.5. Else the winner's row may have gone astray.
    is_shared = first % 1 and 2 * first == places.count(first) + 1
    if first != 1 and sides[1:] and not (is_shared or options.renumber):
        return match.problem(say("This match has no first place. Enter its winner."), "renumber")
    # Among scores a marked winner is ahead of the rest, which is no contradiction.
    ranked = places or [e.score for e in sides if e.score is not None and not e.winner]
    best = (min if places or match.lowest_wins else max)(ranked, default=0)
    is_decided = ranked[1:] and ranked.count(best) == 1 and (places or len(ranked) == len(sides))
    is_beaten = places and any(one.winner and one.place != first for one in sides)
    if (is_beaten or (match.drawn and is_decided)) and not options.order_by:
        return match.problem(say("This match's order contradicts its winner or draw."), "order_by")
    return None


def share_partners_results(match: FileMatch) -> Problem | None:
    """Gives partners what was written for only one of them, and refuses two results for a side."""
    teams = [side for side in match.sides if side[1:]]
    if (teams or match.lost) and game_called(match.game or "").moves:
        return match.problem(say("{game} has a winner, and no sides. Mend this.", game=match.game))
    for side in teams:
        decided = {entry.decided_by: entry for entry in side if entry.decided_by is not None}
        if len(decided) > 1:
            return match.problem(
                say("Partners have different results. Mend one, or ignore the teams.")
            )
        # A side has one score, so each partner's own goals are left out.
        one, scores = next(iter(decided.values()), side[0]), {e.score for e in side} - {None}
        for entry in side:
            entry.place, entry.winner, entry.lost = one.place, one.winner, one.lost
            entry.score = next(iter(scores)) if len(scores) == 1 else None
    return None


def learn_who_wins(matches: Sequence[FileMatch], reading: Reading, options: Options) -> None:
    """Settles whether the lowest score wins: by the flags, the marked winners, or the game."""
    games: defaultdict[str, list[FileMatch]] = defaultdict(list)
    for match in matches:
        rules = game_called(match.game or "")
        is_open = rules.lowest_wins or not (match.says_who_wins or rules.moves)
        if options.lowest_wins or options.highest_wins:
            match.lowest_wins = not options.highest_wins
        elif is_open and not match.lowest_wins:
            games[game_key(match.game or "")].append(match)
    for own in games.values():
        sides = Counter(map(_winners_side, own))
        if game_called(own[0].game or "").lowest_wins:
            # Some keep Jungle Speed by points, and not by cards left.
            lead = sides["highest"] - sides["lowest"]
            for match in own:
                match.says_who_wins = lead > 0 or (match.says_who_wins and not lead)
                match.lowest_wins = not match.says_who_wins
        elif sides["lowest"] > 3 * sides["highest"]:
            reading.notices.append(say("The winners have the lowest scores, so the lowest wins."))
            for match in own:
                match.lowest_wins = True
        elif sides["lowest"] >= max(sides["highest"], 1) and any(map(_turns_on_scores, own)):
            cause = say("Some winners have the lowest score, and some the highest.")
            reading.problems.append(own[0].problem(cause, "lowest_wins"))


def _winners_side(match: FileMatch) -> str | None:
    scored = [(entry.score, entry.winner) for entry in match.entries if entry.score is not None]
    won, lost = ([score for score, winner in scored if winner is side] for side in (True, False))
    if not (won and lost):
        return None
    return "lowest" if max(won) < min(lost) else "highest" if min(won) > max(lost) else None


def _turns_on_scores(match: FileMatch) -> bool:
    placed = any(entry.place for entry in match.entries)
    return not placed and len({e.score for e in match.entries if not e.winner} - {None}) > 1


def place(match: FileMatch, options: Options) -> None:
    """Leaves each entry with its shared place: 1, 2, 2, 4, or none."""
    sides, sign = match.sides, 1 if match.lowest_wins else -1
    by_place = any(entry.place for entry in match.entries) and options.order_by != "score"
    by_score = match.drawn or any(e.winner or e.score is not None for e in match.entries)
    keys: dict[int, Any] = {}
    for number, (entry, *_) in enumerate(sides if not match.lost else ()):
        if by_place and entry.place:
            keys[number] = not (options.order_by or entry.winner), entry.place
        elif by_score and entry.finished and not by_place:
            behind = (2, 0) if entry.score is None else (1, sign * entry.score)
            keys[number] = (0, 0) if entry.winner else behind
    places = share_places(keys)
    for number, side in enumerate(sides):
        for entry in side:
            entry.place = places.get(number)
