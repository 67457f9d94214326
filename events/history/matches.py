"""One match's history, boiled down to the events that changed how it stood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, Self

from events.club.reports import Summary
from events.formats.amendments import Lineup, as_it_stands
from events.formats.leaf import Leaf, LeafReader
from events.formats.logs import Log
from events.match.observations import Observation
from events.match.play import Event, Play, Result
from events.match.report import Report, Status
from events.match.review import REVIEWS, Decision, Dispute, Ruling
from events.match.timeline import with_their_tables


class Stamp(NamedTuple):
    """Who recorded an event, and when. A plain log does not say."""

    position: int = 0
    time: int = 0
    recorder: str | None = None
    role: str | None = None

    @classmethod
    def of(cls, leaf: Leaf[Any]) -> Self:
        return cls(leaf.position, leaf.time, leaf.recorder, leaf.role)


class Sitter(NamedTuple):
    seat: int
    label: str
    link: str | None
    anonymous: bool


class Step(NamedTuple):
    """A dispute, a ruling, or any other event after which the match stood differently."""

    number: int
    stamp: Stamp
    type: str
    after: Summary
    seated: Sequence[Sitter]
    """A later ruling may put others in their seats."""
    has_scores: bool
    reason: str | None = None
    by: int = 0
    """The seat of a dispute's player."""
    decision: Decision | None = None
    favours: tuple[int, ...] = ()
    """The seats for which a ruling decides, or whose score it betters."""
    walkover: bool = False


@dataclass(frozen=True, slots=True)
class MatchHistory:
    id: str
    begun: Stamp
    rules: str
    """The name of its game's rules."""
    seated: Sequence[Sitter]
    """Clockwise."""
    steps: Sequence[Step]
    now: Summary
    has_moves: bool
    observations: Sequence[Observation]

    @property
    def decided_by(self) -> Step | None:
        """Finds the step since which the places have been as they are."""
        as_now = takewhile(lambda step: step.after.places == self.now.places, reversed(self.steps))
        return [None, *as_now][-1] if self.now.places else None

    @property
    def lost_its_result(self) -> bool:
        """Says whether a result was taken back, and none has been entered since."""
        is_open = not (self.now.has_a_result or self.now.status is Status.ANNULLED)
        return is_open and any(step.after.places for step in self.steps)

    @classmethod
    def stored(cls, id: str, reader: LeafReader, leaves: Sequence[Leaf[Event]]) -> Self:
        events, stamps = [leaf.event for leaf in leaves], list(map(Stamp.of, leaves))
        return cls._of(id, reader.lineup, events, stamps, Report(reader.replay(leaves)))

    @classmethod
    def in_a_file(cls, name: str, log: Log, report: Report) -> Self:
        events = log.events[: len(report.match.events)]
        return cls._of(name, Lineup(log.game, log.roster), events, [Stamp()] * len(events), report)

    @classmethod
    def _of(
        cls,
        id: str,
        first: Lineup,
        events: Sequence[Event],
        stamps: Sequence[Stamp],
        report: Report,
    ) -> Self:
        match, observe = report.match, report.match.game.observe
        steps = list(_steps(first, events, stamps, report))
        has_moves = match.has_moves
        observed = list(observe(with_their_tables(match))) if observe and has_moves else []
        now = Summary.of(report)
        return cls(id, stamps[0], match.game.name, _seated(report), steps, now, has_moves, observed)


def _seated(report: Report) -> list[Sitter]:
    return [Sitter(p.index, p.label, p.link, p.anonymous) for p in report.match.replay.start.seated]


def _steps(
    first: Lineup, events: Sequence[Event], stamps: Sequence[Stamp], last: Report
) -> Iterator[Step]:
    before: Summary | None = None
    for number, (event, following) in enumerate(zip(events, [*events[1:], None], strict=True), 1):
        # Within a run of moves, only the last can have ended the match.
        if following and not {type(event), type(following)} & _BREAK_A_RUN:
            continue
        report = Report(as_it_stands(first, events[:number])) if following else last
        after = Summary.of(report)
        step = Step(
            number, stamps[number - 1], event.type, after, _seated(report), report.was_counted
        )
        if isinstance(event, Dispute):
            yield step._replace(reason=str(event.reason), by=event.by.index)
        elif isinstance(event, Ruling):
            favours = tuple(_favoured_by(event, events, after.lowest_wins))
            step = step._replace(reason=str(event.reason), decision=event.decision)
            yield step._replace(favours=favours, walkover=event.walkover)
        elif after != before and (after.placings or (before and before.placings)):
            yield step
        before = after


_BREAK_A_RUN = REVIEWS | {Result}


def _favoured_by(ruling: Ruling[Play], events: Sequence[Event], lowest_wins: bool) -> Iterator[int]:
    dispute = events[ruling.dispute - 1] if ruling.dispute else None
    if isinstance(dispute, Dispute):
        yield from [dispute.by.index] * (ruling.decision is Decision.UPHELD)
        return
    for remedy in ruling.remedies:
        if remedy.adjust and remedy.amount and (remedy.amount < 0) == lowest_wins:
            yield remedy.adjust.index
