"""A signal, and how one earns its place among the many figures that were looked at."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from events.effort import paced
from events.messages import Message

_MOST_DOTS = 120


class SignalKind(StrEnum):
    REACTION = "reaction"
    PAIR = "pair"
    SEAT = "seat"
    OFFICIAL = "official"
    LATE_CHANGE = "late-change"
    UNOPPOSED = "unopposed"


class Dots(NamedTuple):
    """A row of a chart, with a dot for each time."""

    label: Message
    ms: Sequence[int]

    @classmethod
    def of(cls, label: Message, times: Iterable[int]) -> "Dots":
        """Thins many times evenly, which keeps their shape."""
        ordered = sorted(times)
        return cls(label, ordered[:: len(ordered) // _MOST_DOTS + 1])


class Share(NamedTuple):
    """A row of a chart, with a bar for so many out of so many."""

    label: Message
    hits: int
    of: int


Where = tuple[str, int]
"""A match, and the number of one of its events."""


class Signal(NamedTuple):
    """Its sentences leave `player`, `other` and `official` to be named when it is read."""

    kind: SignalKind
    about: str
    """What tells it from another signal of this kind about the same people."""
    people: Sequence[str]
    message: Message
    sample: int
    evidence: Sequence[Where]
    chart: Sequence[Dots | Share] = ()
    recorder: str | None = None
    chance: float | None = None
    """How often a clean event would show this much, anywhere. None for a plain fact."""

    @property
    def id(self) -> str:
        own = "\n".join([self.kind, self.about, *self.people, self.recorder or ""])
        return sha256(own.encode()).hexdigest()[:16]


class Examined(NamedTuple):
    kind: SignalKind
    observations: int
    judged: int
    """How many players, pairs, seats or officials had enough of them."""
    too_thin: int = 0
    not_tried: Message | None = None


class Trial(NamedTuple):
    """One figure that was looked at."""

    chance: float
    signal: Callable[[], Signal | None]
    """It gives None if the figure, though unlikely, is too small or is otherwise explained."""
    least: float = 0.0
    """The smallest chance that a sample of its size could give."""
    weight: int = 1
    """Its claim on the budget. It may rest on who met whom, and never on what then happened."""


class Found(NamedTuple):
    signals: list[Signal]
    judged: int
    too_thin: int


def within(budget: float, trials: Iterable[Trial]) -> Found:
    """Shares out a budget: at most that share of clean events gets a signal from these trials.

    A trial too small ever to give one takes no share, which is Tarone's form of Bonferroni's rule.
    """
    trials = list(paced(trials))
    every = sum(trial.weight for trial in trials)
    able = [trial for trial in trials if trial.least * every <= budget * trial.weight]
    shares = sum(trial.weight for trial in able)
    chances = ((trial, trial.chance * shares / trial.weight) for trial in able)
    found = (
        signal._replace(chance=chance)
        for trial, chance in chances
        if chance <= budget and (signal := trial.signal())
    )
    return Found(list(found), len(able), len(trials) - len(able))


def by_match(evidence: Iterable[Where]) -> Iterator[tuple[str, list[int]]]:
    events: defaultdict[str, set[int]] = defaultdict(set)
    for match, number in evidence:
        events[match].add(number)
    return ((match, sorted(numbers)) for match, numbers in events.items())
