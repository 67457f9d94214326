"""Reads whole logs, listing every line that is not an event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from events.effort import paced
from events.formats import loose
from events.formats.lines import BadLine, MalformedLog, SourceLine, split
from events.formats.wire import Reader
from events.match import limits
from events.match.errors import Malformed
from events.match.game import Game
from events.match.match import audit
from events.match.play import Event, Start
from events.match.quota import Quota
from events.match.report import Report
from events.match.roster import Roster
from events.messages import say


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

    def audit(self) -> Report:
        return Report(*audit(self.game, self.roster, self.events))


def read_log(data: bytes, first: int | None = None) -> Log:
    return read_lines(split(data, first))


def read_lines(lines: Sequence[SourceLine]) -> Log:
    try:
        reader = Reader.for_start(lines[0][1])
    except Malformed as error:
        raise _the_first_of(chain([BadLine(lines[0][0], error)], _not_json(lines[1:]))) from None
    events = read_events(reader, lines)
    return Log(reader.game, reader.roster, events, [number for number, _ in lines])


def read_events(reader: Reader, lines: Sequence[SourceLine]) -> list[Event]:
    """Only the first may be a start."""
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
    return Malformed(say("Only event 1 is a start. Keep each match in a log of its own."), "type")


def _require_new_id(ids: dict[str, int], id: str, line: int) -> None:
    if id in ids:
        cause = say("{id} is also the id on line {line}. Give each its own.", id=id, line=ids[id])
        raise Malformed(cause, "id")
    ids[id] = line


def _not_json(lines: Iterable[SourceLine]) -> Iterable[BadLine]:
    """Without the start, nothing more can be said of a line."""
    for number, line in paced(lines):
        try:
            loose.parse(line)
        except Malformed as error:
            yield BadLine(number, error)
