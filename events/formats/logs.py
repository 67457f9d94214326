"""Reads whole logs, listing every line that is not an event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice

import msgspec
from msgspec.structs import replace

from events.effort import paced
from events.formats import first_format, loose
from events.formats.amendments import Lineup, amended
from events.formats.diagnosis import probable_cause
from events.formats.lines import BadLine, MalformedLog, SourceLine, split
from events.formats.wire import Reader
from events.match import limits
from events.match.game import Game
from events.match.match import Match
from events.match.play import Event, Start
from events.match.quota import Quota
from events.match.report import Report
from events.match.review import Amendment, Ruling, amendment_in
from events.match.roster import Player, Roster
from events.match.rules import AgainstTheRules, Finding, Impossible
from events.messages import say
from events.refusals import Malformed


@dataclass(frozen=True, slots=True)
class Log:
    game: Game
    roster: Roster
    events: Sequence[Event]
    lines: Sequence[int]
    """The line on which each event begins."""

    @property
    def start(self) -> Start:
        assert isinstance(self.events[0], Start)
        return self.events[0]

    @property
    def newcomers(self) -> list[Player]:
        return [player for one in self._amendments for player in one.newcomers]

    @property
    def last_roster(self) -> Roster:
        return reduce(Lineup.after, self._amendments, Lineup(self.game, self.roster)).roster

    @property
    def _amendments(self) -> Iterable[Amendment]:
        return filter(None, map(amendment_in, self.events))

    def with_start(self, start: Start) -> "Log":
        return Log(self.game, self.roster, [start, *self.events[1:]], self.lines)

    def audit(self) -> Report:
        """Accepts events up to the first impossible one, which becomes a finding.

        It raises MalformedLog for a result that parts partners, which only the replay can tell.
        """
        match = Match(self.game, self.roster, self.events[:1])
        try:
            for event in self.events[1:]:
                match, _ = _accept(match, event, self.roster)
        except Impossible as refusal:
            report = Report(match, halt := refusal.at(len(match.events) + 1))
            report.probably = probable_cause(match, halt, self.events[len(match.events) :])
            return report
        except Malformed as error:
            raise MalformedLog(BadLine(self.lines[len(match.events)], error)) from None
        return Report(match)

    def judged(self, accept_irregular: bool = False) -> Match:
        match = Match(self.game, self.roster, self.events[:1])
        return judge(match, self.events[1:], self.lines[1:], accept_irregular)

    def to_store(self, judged: Match) -> "Log":
        """Gives the events as they were sent, each marked as irregular if it was found so."""
        events = judged.events
        if judged.roster is not self.roster:
            pairs = zip(self.events, events, strict=True)
            events = [replace(sent, irregular=taken.irregular) for sent, taken in pairs]
        return Log(self.game, self.roster, events, self.lines)


def _accept(match: Match, event: Event, first: Roster) -> tuple[Match, Sequence[Finding]]:
    if type(event) is Ruling and event.amends:
        return amended(match, event), ()
    own = event if match.roster is first else Lineup(match.game, match.roster).carry(event)
    return match, match.accept(own)


def judge(
    match: Match, events: Iterable[Event], lines: Iterable[int], accept_irregular: bool
) -> Match:
    """Gives the match these events as they are to be stored, or raises at the first refusal.

    The match that is returned is another one only after an amendment.
    """
    first = match.roster
    for line, event in zip(lines, events, strict=True):
        try:
            match, findings = _accept(match, event, first)
        except Impossible as refusal:
            raise AgainstTheRules(line, refusal.at(len(match.events) + 1)) from None
        except Malformed as error:
            raise MalformedLog(BadLine(line, error)) from None
        if findings and not event.irregular:
            if not accept_irregular:
                raise AgainstTheRules(line, *findings)
            match.events[-1] = replace(match.events[-1], irregular=True)
    return match


def read_log(data: bytes, first: int | None = None) -> Log:
    return read_lines(split(data, first))


def read_lines(lines: Sequence[SourceLine]) -> Log:
    try:
        reader = Reader.for_start(lines[0][1])
    except Malformed as error:
        raise _the_first_of(chain([BadLine(lines[0][0], error)], _not_json(lines[1:]))) from None
    events = read_events(reader, lines)
    if isinstance(events[0], Start) and events[0].commitment:  # It may be an early download.
        events[0] = first_format.with_its_fields(events[0])
    return Log(reader.game, reader.roster, events, [number for number, _ in lines])


def start_of(players: Sequence[object], **fields: object) -> Log:
    """Reads a start that Tablelog itself has put together, as if someone had sent it."""
    start = {"type": "start", "players": players, **fields}
    try:
        return read_lines([(1, msgspec.json.encode(start))])
    except MalformedLog as refusal:
        raise refusal.errors[0].error from None


def read_events(reader: Reader, lines: Sequence[SourceLine]) -> list[Event]:
    events: list[Event] = []
    errors: list[BadLine] = []
    ids: dict[str, int] = {}
    quota = Quota()
    for number, line in paced(lines):
        try:
            event = reader.read(line)
            if type(event) is reader.game.start and (events or errors):
                raise misplaced_start()
            if event.id:
                _require_new_id(ids, event.id, number)
            if type(event) is Ruling and event.amends:
                reader = reader.after(event.amends)
        except Malformed as error:
            shared = len(lines) > 1 and lines[0][0] == lines[-1][0]
            errors.append(BadLine(number, error, len(events) + len(errors) + 1 if shared else None))
            if len(errors) > limits.BAD_LINES_NAMED:
                break
            continue
        events.append(event)
        try:
            quota.take(event)
        except Malformed as error:
            raise MalformedLog(*errors, BadLine(number, error)) from None
    if errors:
        raise _the_first_of(errors)
    return events


def _the_first_of(errors: Iterable[BadLine]) -> MalformedLog:
    named = list(islice(errors, limits.BAD_LINES_NAMED + 1))
    if len(named) > limits.BAD_LINES_NAMED:
        cause = say("More lines are bad, from this one on. Mend those above, and try again.")
        named[-1] = BadLine(named[-1].line, Malformed(cause), named[-1].item)
    return MalformedLog(*named)


def misplaced_start() -> Malformed:
    return Malformed("Only event 1 is a start. Keep each match in a log of its own.", "type")


def _require_new_id(ids: dict[str, int], id: str, line: int) -> None:
    if id in ids:
        raise Malformed(
            "{id} is also the id on line {line}. Give each its own.", "id", id=id, line=ids[id]
        )
    ids[id] = line


def _not_json(lines: Iterable[SourceLine]) -> Iterable[BadLine]:
    # Without the start, nothing more can be said of a line.
    for number, line in paced(lines):
        try:
            loose.parse(line)
        except Malformed as error:
            yield BadLine(number, error)
