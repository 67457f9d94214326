"""Times that are too quick, or too even, to be a person's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median_low

from events.fair_play import chances
from events.fair_play.field import Field, Seen
from events.fair_play.signals import Dots, Examined, Signal, SignalKind, Trial, within
from events.games import game_called
from events.match.observations import Timed
from events.messages import Message, say

BUDGET = 0.002
# These are the most that a person's times are taken to have under each limit, or close together.
_QUICK, _TOO_QUICK, _EVEN = 0.35, 0.05, 0.4
# A signal also needs this share of them, so that a long record alone does not make one.
_PLAINLY = {_QUICK: 0.6, _TOO_QUICK: 0.2, _EVEN: 0.7}

Times = Sequence[tuple[Seen, Timed]]


def check(field: Field) -> tuple[list[Signal], Examined]:
    timed = {
        key: [one for one in own if not one[1].or_more]
        for key, own in field.observed(Timed).items()
    }
    of_a_game: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for (rules, person), own in timed.items():
        of_a_game[rules] += ((person, one.ms) for _, one in own)
    trials = (_trial(*key, own, of_a_game[key[0]]) for key, own in timed.items() if own)
    found = within(BUDGET, trials)
    return found.signals, Examined(SignalKind.REACTION, sum(map(len, timed.values())), *found[1:])


def _trial(rules: str, person: str, own: Times, everyone: Sequence[tuple[str, int]]) -> Trial:
    """Tries three patterns, and pays for having picked the most striking."""
    times = [one.ms for _, one in own]

    def signal(hits: Times, message: Message) -> Signal:
        others = (ms for who, ms in everyone if who != person)
        chart = [Dots.of(say("{player}"), times), Dots.of(say("Everyone else"), others)]
        evidence = [(seen.match.id, one.event) for seen, one in hits]
        return Signal(SignalKind.REACTION, rules, [person], message, len(times), evidence, chart)

    best = Trial(1.0, lambda: None)
    for usual, fits, words in _patterns(rules, times):
        hits = [one for one in own if fits(one[1].ms)]
        # The middle time is close to itself, whatever it is.
        given = usual == _EVEN
        chance = chances.of_so_many(len(hits) - given, len(times) - given, usual)
        if len(hits) >= _PLAINLY[usual] * len(times) and chance < best.chance:
            best = Trial(chance, partial(signal, hits, words(count=len(hits), of=len(times))))
    return Trial(3 * best.chance, best.signal, 3 * _TOO_QUICK ** len(times))


def _patterns(
    rules: str, times: Sequence[int]
) -> Iterator[tuple[float, Callable[[int], bool], Callable[..., Message]]]:
    def under(limit: int, **counts: int) -> Message:
        return say(
            "{count} of {player}'s {of} times are under {limit} ms, which people seldom manage.",
            limit=limit,
            **counts,
        )

    def even(**counts: int) -> Message:
        return say(
            "{count} of {player}'s {of} times are within {near} ms of {middle} ms, "
            "where people's times vary far more.",
            near=near,
            middle=middle,
            **counts,
        )

    middle = median_low(times)
    near = max(12, round(0.035 * middle))
    if limits := game_called(rules).human_limits:
        yield _TOO_QUICK, limits.too_quick.__gt__, partial(under, limits.too_quick)
        yield _QUICK, limits.quick.__gt__, partial(under, limits.quick)
    yield _EVEN, lambda ms: abs(ms - middle) <= near, even
