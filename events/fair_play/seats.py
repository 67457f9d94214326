"""A seat that is favoured beyond chance. Each player is held to their own record in any seat."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean, median

from events.fair_play import chances
from events.fair_play.field import Field, Seen
from events.fair_play.signals import Dots, Examined, Share, Signal, SignalKind, Trial, within
from events.games import game_key
from events.match.observations import Timed
from events.messages import say

_QUICKER = 0.05
"""The share of the usual time that a seat must save."""
_MORE_WINS = 1.35
"""The rules themselves give a seat a small edge, such as the first turn."""

Merits = Sequence[tuple[Seen, Mapping[int, float]]]
"""For each match, how much better than their own record each player did, by seat."""


def check(field: Field) -> tuple[list[Signal], Examined]:
    seated = _with_true_seats(field)
    by_time, by_wins = within(0.003, _quicker(field)), within(0.003, _winning(seated))
    signals = {signal.id: signal for signal in (*by_wins.signals, *by_time.signals)}
    timed = {id(one) for one in field.played if Timed in map(type, one.match.observations)}
    matches, best = len(timed.union(map(id, seated))), max(by_time, by_wins, key=lambda f: f[1:])
    return list(signals.values()), Examined(SignalKind.SEAT, matches, *best[1:])


def _numbers(seen: Seen) -> dict[int, int]:
    return {one.seat: number for number, one in enumerate(seen.match.seated, 1)}


def _leads(merits: Merits) -> dict[int, list[tuple[Seen, int, float]]]:
    """Gives each seat's lead over the rest of its table. One match counts once, however long."""
    leads: defaultdict[int, list[tuple[Seen, int, float]]] = defaultdict(list)
    for seen, merit in merits:
        numbers, total = _numbers(seen), sum(merit.values())
        for seat, own in merit.items() if len(merit) > 1 else ():
            leads[numbers[seat]].append((seen, seat, own - (total - own) / (len(merit) - 1)))
    return leads


def _trial(leads: Sequence[tuple[Seen, int, float]], signal: "partial[Signal | None]") -> Trial:
    chance = chances.of_such_a_lead(lead for _, _, lead in leads)
    return Trial(chance, signal, chances.of_such_a_lead([1] * len(leads)))


def _quicker(field: Field) -> Iterator[Trial]:
    scores: defaultdict[str, dict[str, defaultdict[int, list[float]]]] = defaultdict(dict)
    for (rules, _), timed in field.observed(Timed).items():
        every = sorted(one.ms for _, one in timed)
        for seen, one in timed:
            own = scores[rules].setdefault(seen.match.id, defaultdict(list))
            own[one.player].append(-chances.normal_score(one.ms, every))
    for rules, of_a_match in scores.items():
        matches = [seen for seen in field.played if seen.match.id in of_a_match]
        merits = [(s, {n: fmean(v) for n, v in of_a_match[s.match.id].items()}) for s in matches]
        for number, leads in _leads(merits).items():
            yield _trial(leads, partial(_if_plainly_quicker, rules, number, leads))


def _if_plainly_quicker(
    rules: str, number: int, leads: Sequence[tuple[Seen, int, float]]
) -> Signal | None:
    own, others, evidence = list[int](), list[int](), []
    for seen, seat, lead in leads:
        timed = [one for one in seen.match.observations if isinstance(one, Timed)]
        own += (one.ms for one in timed if one.player == seat)
        others += (one.ms for one in timed if one.player != seat)
        if lead > 0:
            evidence.append((seen.match.id, next(one.event for one in timed if one.player == seat)))
    if median(own) > (1 - _QUICKER) * median(others):
        return None
    message = say(
        "Players usually took {quick} ms in seat {seat}, and {usual} ms in the other seats, "
        "over {matches} matches.",
        seat=number,
        quick=round(median(own)),
        usual=round(median(others)),
        matches=len(leads),
    )
    chart = [Dots.of(say("Seat {seat}", seat=number), own), Dots.of(say("Other seats"), others)]
    return Signal(SignalKind.SEAT, f"{rules} {number}", [], message, len(own), evidence, chart)


def _with_true_seats(field: Field) -> list[Seen]:
    """Leaves out the results whose players seem to be listed by place, as in a spreadsheet."""

    def is_by_place(seen: Seen) -> bool:
        places = seen.match.now.places
        listed = [places.get(one.seat, len(places) + 1) for one in seen.match.seated]
        return listed == sorted(listed)

    decided = [one for one in field.played if len(one.match.now.places) > 1]
    sure, typed_afterwards = [], []
    for seen in decided:
        match = seen.match
        if match.has_moves or match.steps[0].stamp.time > match.begun.time:
            sure.append(seen)
        elif match.id not in field.from_spreadsheets:
            typed_afterwards.append(seen)
    by_place = sum(map(is_by_place, typed_afterwards))
    return sure if by_place >= 0.9 * len(typed_afterwards) else sure + typed_afterwards


def _winning(matches: Sequence[Seen]) -> Iterator[Trial]:
    by_game: defaultdict[str, list[Seen]] = defaultdict(list)
    for seen in matches:
        by_game[game_key(seen.match.now.game)].append(seen)
    for game, own in by_game.items():
        record: defaultdict[str, list[float]] = defaultdict(list)
        for seen in own:
            for seat, person in seen.people.items():
                record[person].append(_luck(seen, seat))
        usual = {person: fmean(every) for person, every in record.items()}
        merits = [(s, {n: _luck(s, n) - usual[p] for n, p in s.people.items()}) for s in own]
        for number, leads in (every := _leads(merits)).items():
            yield _trial(leads, partial(_if_plainly_luckier, game, number, every))


def _luck(seen: Seen, seat: int) -> float:
    """Says how much more than an even share of the win a seat took."""
    winners = [one for one, place in seen.match.now.places.items() if place == 1]
    return (seat in winners) / len(winners) - 1 / len(seen.match.seated)


def _if_plainly_luckier(
    game: str, number: int, leads: Mapping[int, Sequence[tuple[Seen, int, float]]]
) -> Signal | None:
    won = {n: [s for s, seat, _ in own if _luck(s, seat) > 0] for n, own in leads.items()}
    even = sum(1 / len(seen.match.seated) for seen, _, _ in leads[number])
    if len(won[number]) < _MORE_WINS * even:
        return None
    message = say(
        "Seat {seat} won {count} of {of} matches, where an even share is about {even}.",
        seat=number,
        count=len(won[number]),
        of=len(leads[number]),
        even=round(even),
    )
    chart = [Share(say("Seat {seat}", seat=n), len(won[n]), len(leads[n])) for n in sorted(won)]
    evidence = [(seen.match.id, seen.match.steps[-1].number) for seen in won[number]]
    return Signal(
        SignalKind.SEAT, f"{game} {number}", [], message, len(leads[number]), evidence, chart
    )
