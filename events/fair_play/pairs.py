"""One player who does far worse against one opponent than their own record predicts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations
from math import sqrt
from statistics import median
from typing import NamedTuple, TypeVar

from events.fair_play import chances
from events.fair_play.field import Field, Seen
from events.fair_play.signals import Dots, Examined, Share, Signal, SignalKind, Trial, Where, within
from events.games import game_key
from events.match.observations import Choice, Duel, Fouled, Timed
from events.messages import Message, say

_SLOWER_MS = 100
_MEETINGS = 3
"""Fewer matches cannot tell one opponent from the others at the table, or from a bad day."""
_A_FAIR_MATCH = 0.35
"""A player whose record gives them less of a chance than this is expected to lose."""

T = TypeVar("T", Timed, Choice)
Duels = Sequence[tuple[Seen, Timed]]


def check(field: Field) -> tuple[list[Signal], Examined]:
    duels, results = list(_untimed_duels(field)), list(_results(field))
    ways = (
        (0.028, _slower(field)),
        (0.002, _leaving_cards(field)),
        (0.001, _losing(duels, _lost_duels)),
        (0.001, _losing(results, _lost_matches)),
        (0.001, _fouling(field)),
    )
    found = [within(budget, trials) for budget, trials in ways]
    signals = sorted((s for one in found for s in one.signals), key=lambda s: s.chance or 0)
    strongest = {signal.id: signal for signal in reversed(signals)}
    observations = (one for seen in field.played for one in seen.match.observations)
    faced = sum(1 for one in observations if getattr(one, "rivals", ()))
    examined = Examined(
        SignalKind.PAIR,
        faced + len(duels) + len(results),
        max(one.judged for one in found),
        max(found, key=lambda one: (one.judged, one.too_thin)).too_thin,
    )
    return list(strongest.values()), examined


def _signal(
    people: Sequence[str], message: Message, sample: int, at: Iterable[Where], *chart: Dots | Share
) -> Signal:
    return Signal(SignalKind.PAIR, "", people, message, sample, list(at), chart)


def _by_rival(own: Iterable[tuple[Seen, T]]) -> dict[str, list[tuple[Seen, T]]]:
    faced: defaultdict[str, list[tuple[Seen, T]]] = defaultdict(list)
    for seen, one in own:
        for rival in {seen.person(seat) for seat in one.rivals} - {""}:
            faced[rival].append((seen, one))
    return faced


def _slower(field: Field) -> Iterator[Trial]:
    meetings = Counter(
        pair for seen in field.played for pair in permutations(seen.people.values(), 2)
    )
    for (_, person), timed in field.observed(Timed).items():
        duels = [one for one in timed if one[1].rivals]
        every = sorted(one.ms for _, one in duels)
        for rival, theirs in _by_rival(duels).items():
            chance = chances.of_being_so_high([one.ms for _, one in theirs], every)
            least = chances.of_the_very_worst(len(theirs), len(every))
            # Those who keep meeting are few, and have the most to gain, so they get more budget.
            weight = min(meetings[person, rival], _MEETINGS) ** 3
            signal = partial(_if_plainly_slower, [person, rival], theirs, duels)
            yield Trial(chance, signal, least, weight)


def _if_plainly_slower(people: Sequence[str], theirs: Duels, duels: Duels) -> Signal | None:
    at = {(seen.match.id, one.event) for seen, one in theirs}
    met = {match for match, _ in at}
    others = [(seen, one) for seen, one in duels if (seen.match.id, one.event) not in at]
    slow, usual = (round(median(one.ms for _, one in own)) for own in (theirs, others))
    # Someone who is tired, or on a slow phone, is slow against everyone in that match.
    beside = [one.ms for seen, one in others if seen.match.id in met]
    only_with_them = (
        slow - median(beside) >= (slow - usual) / 2 if beside else len(met) >= _MEETINGS
    )
    if slow - usual < _SLOWER_MS or not only_with_them:
        return None
    evidence = ((seen.match.id, one.event) for seen, one in theirs if one.ms > usual)
    message, chart = _how_slow(theirs, others)
    return _signal(people, message, len(duels), evidence, *chart)


def _how_slow(theirs: Duels, others: Duels) -> tuple[Message, Sequence[Dots | Share]]:
    """Shows only measured times, because the time of a duel with no grab is just a bound."""
    slow, usual = ([one.ms for _, one in own if not one.or_more] for own in (theirs, others))
    with_them, with_others = say("With {other}"), say("With others")
    if 2 * len(slow) > len(theirs) and usual:
        message = say(
            "{player} usually took {slow} ms in {count} duels with {other}, "
            "and {usual} ms in {others} duels with others.",
            slow=round(median(slow)),
            count=len(theirs),
            usual=round(median(usual)),
            others=len(others),
        )
        return message, [Dots.of(with_them, slow), Dots.of(with_others, usual)]
    own = Share(with_them, len(theirs) - len(slow), len(theirs))
    elsewhere = Share(with_others, len(others) - len(usual), len(others))
    message = say(
        "{player} did not grab in time in {missed} of {count} duels with {other}, "
        "and in {elsewhere} of {others} duels with others.",
        missed=own.hits,
        count=own.of,
        elsewhere=elsewhere.hits,
        others=elsewhere.of,
    )
    return message, [own, elsewhere]


def _leaving_cards(field: Field) -> Iterator[Trial]:
    def signal(
        people: Sequence[str], theirs: Sequence[tuple[Seen, Choice]], left: int, turns: int
    ) -> Signal | None:
        passed = [(seen, one) for seen, one in theirs if one.left]
        got = [(s.match.id, c.event) for s, c in passed if s.people.get(c.taker) == people[1]]  # type: ignore[arg-type]
        elsewhere = Share(say("With others"), left - len(passed), turns - len(theirs))
        message = say(
            "{player} left the best card {count} times in {of} when {other} could pay for it, "
            "and {elsewhere} times in {others} otherwise.",
            count=len(passed),
            of=len(theirs),
            elsewhere=elsewhere.hits,
            others=elsewhere.of,
        )
        own = Share(say("With {other}"), len(passed), len(theirs))
        is_handed_over = 3 * len(got) >= len(passed) >= len(theirs) / 2
        return _signal(people, message, turns, got, own, elsewhere) if is_handed_over else None

    for (_, person), choices in field.observed(Choice).items():
        left, turns = sum(one.left for _, one in choices), len(choices)
        for rival, theirs in _by_rival(choices).items():
            hits = sum(one.left for _, one in theirs)
            chance = chances.of_such_a_share(hits, len(theirs), left, turns)
            least = chances.of_the_very_worst(len(theirs), turns)
            yield Trial(chance, partial(signal, [person, rival], theirs, left, turns), least)


class _Contest(NamedTuple):
    game: str
    winner: str
    loser: str
    at: Where


def _untimed_duels(field: Field) -> Iterator[_Contest]:
    for (rules, winner), won in field.observed(Duel).items():
        for seen, duel in won:
            yield _Contest(rules, winner, seen.person(duel.loser), (seen.match.id, duel.event))


def _results(field: Field) -> Iterator[_Contest]:
    for seen in field.played:
        match = seen.match
        came = {seat: place for seat, place in match.now.places.items() if seat in seen.people}
        game, at = game_key(match.now.game), (match.id, match.steps[-1].number if came else 1)
        for one, other in permutations(came, 2):
            if came[one] < came[other]:
                yield _Contest(game, seen.people[one], seen.people[other], at)


def _lost_duels(**figures: int) -> Message:
    return say(
        "{player} lost {count} of {of} duels to {other}, "
        "where their records against others suggest about {expected}.",
        **figures,
    )


def _lost_matches(**figures: int) -> Message:
    return say(
        "{player} finished behind {other} in {count} of {of} matches, "
        "where their records against others suggest about {expected}.",
        **figures,
    )


def _losing(contests: Sequence[_Contest], words: Callable[..., Message]) -> Iterator[Trial]:
    won = Counter((one.game, one.winner) for one in contests)
    lost = Counter((one.game, one.loser) for one in contests)
    lost_to: defaultdict[tuple[str, str, str], list[Where]] = defaultdict(list)
    for one in contests:
        lost_to[one.game, one.loser, one.winner].append(one.at)
    for (game, person, rival), losses in lost_to.items():
        if not (person and rival):
            continue
        count, wins = len(losses), len(lost_to.get((game, rival, person), ()))
        own = won[game, person] - wins, lost[game, person] - count
        theirs = won[game, rival] - count, lost[game, rival] - wins
        tries, to_win = count + wins, _to_beat(_rate(*own), _rate(*theirs))
        # The records are uncertain too, so each is read in the way that best explains the losses.
        at_worst = _to_beat(_rate(*own, lean=-1), _rate(*theirs, lean=1))
        chance = chances.of_so_many(count, tries, 1 - at_worst)
        is_an_upset = to_win >= _A_FAIR_MATCH and wins <= tries * to_win / 4
        message = partial(words, count=count, of=tries, expected=round(tries * (1 - to_win)))
        chart = (
            Share(say("With {other}"), count, tries),
            Share(say("With others"), own[1], sum(own)),
        )
        signal = partial(_lost, [person, rival], message, losses, chart)
        yield Trial(chance if is_an_upset else 1.0, signal, (1 - at_worst) ** tries)


def _lost(
    people: Sequence[str],
    message: Callable[[], Message],
    at: Sequence[Where],
    chart: Sequence[Share],
) -> Signal:
    return _signal(people, message(), sum(row.of for row in chart), at, *chart)


def _rate(wins: int, losses: int, lean: int = 0) -> float:
    """Estimates the share that a player wins, `lean` standard errors to one side."""
    rate = (wins + 1) / (tries := wins + losses + 2)
    return min(max(rate + lean * sqrt(rate * (1 - rate) / tries), 0.001), 0.999)


def _to_beat(own: float, theirs: float) -> float:
    """Gives the chance of beating a rival, from the share that each wins against others."""
    return own * (1 - theirs) / (own * (1 - theirs) + theirs * (1 - own))


def _fouling(field: Field) -> Iterator[Trial]:
    def signal(people: Sequence[str], at: list[Where], met: int, every: int, fouls: int) -> Signal:
        message = say(
            "{player} fouled {count} times in {of} matches with {other}, "
            "and {elsewhere} times in {others} without.",
            count=len(at),
            of=met,
            elsewhere=fouls - len(at),
            others=every - met,
        )
        shares = Share(say("Fouls with {other}"), len(at), fouls)
        return _signal(
            people, message, fouls, at, shares, Share(say("Matches with {other}"), met, every)
        )

    # A long match has more chances to foul, so each weighs as much as was noted of it.
    sat: defaultdict[tuple[str, str], list[Seen]] = defaultdict(list)
    for seen in (one for one in field.played if one.match.observations):
        for person in seen.people.values():
            sat[seen.match.rules, person].append(seen)
    for (rules, person), fouls in field.observed(Fouled).items():
        matches, weights, meetings = sat[rules, person], Counter[str](), Counter[str]()
        for seen in matches:
            weights.update(dict.fromkeys(seen.people.values(), len(seen.match.observations)))
            meetings.update(seen.people.values())
        for rival in (one for one, met in meetings.items() if _MEETINGS <= met < len(matches)):
            at = [(s.match.id, one.event) for s, one in fouls if rival in s.people.values()]
            share = weights[rival] / weights[person]
            is_a_habit = len({match for match, _ in at}) >= _MEETINGS
            is_plain = len(at) * (1 - share) >= 4 * share * (len(fouls) - len(at))
            chance = (
                chances.of_so_many(len(at), len(fouls), share) if is_a_habit and is_plain else 1
            )
            counts = meetings[rival], len(matches), len(fouls)
            yield Trial(chance, partial(signal, [person, rival], at, *counts), share ** len(fouls))
