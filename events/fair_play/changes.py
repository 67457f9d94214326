"""Results that were changed with no ruling. Each is a fact, so none is weighed against chance."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from events.fair_play.field import Field, Seen
from events.fair_play.signals import Examined, Signal, SignalKind
from events.history.matches import Step
from events.messages import say

K = TypeVar("K")


def gained_most(before: Mapping[K, int], after: Mapping[K, int]) -> list[K]:
    """Finds who rose to the best place, of all those who rose."""
    last = max(before.values(), default=0) + 1
    rose = {who: place for who, place in after.items() if before and place < before.get(who, last)}
    return [who for who, place in rose.items() if place == min(rose.values())]


def check(field: Field) -> tuple[list[Signal], Examined]:
    signals = [signal for seen in field.matches for signal in _late_changes(seen)]
    decided = sum(any(step.after.places for step in seen.match.steps) for seen in field.matches)
    return signals, Examined(SignalKind.LATE_CHANGE, decided, decided)


def _late_changes(seen: Seen) -> Iterator[Signal]:
    stood: Step | None = None
    taken_back: Step | None = None
    for step in seen.match.steps:
        if step.type == "ruling" and (step.after.places or not taken_back):
            stood, taken_back = step if step.after.places else None, None
        elif not step.after.places:
            taken_back = taken_back or step
        else:
            if stood and stood.after.places != step.after.places:
                yield _signal(seen, stood, taken_back or step, step)
            stood, taken_back = step, None
    if stood and taken_back and seen.match.lost_its_result:
        message = say("A result was taken back with no ruling, and none has been entered since.")
        evidence = [(seen.match.id, step.number) for step in (stood, taken_back)]
        about, recorder = f"{seen.match.id} {taken_back.number}", taken_back.stamp.recorder
        yield Signal(SignalKind.LATE_CHANGE, about, [], message, 1, evidence, (), recorder)


def _signal(seen: Seen, stood: Step, taken_back: Step, now: Step) -> Signal:
    before, after = stood.after.places, now.after.places
    # Where nobody rose, those who were level with someone now have their place alone.
    kept = [seat for seat, place in after.items() if place == min(after.values())]
    sat = seen.among(now.seated)
    seats = [seat for seat in gained_most(before, after) or kept if seat in sat]
    message = say("The places were changed after the match had a result, with no ruling.")
    if seats:
        message = say(
            "{player} went from place {before} to place {after} after the match had a result, "
            "with no ruling.",
            before=before.get(seats[0], "-"),
            after=after[seats[0]],
        )
    evidence = [(seen.match.id, step.number) for step in (stood, taken_back, now)]
    about, people = f"{seen.match.id} {now.number}", [sat[seat] for seat in seats]
    return Signal(
        SignalKind.LATE_CHANGE, about, people, message, 1, evidence, (), now.stamp.recorder
    )
