"""Splits a file or a request body into its events, each with the line on which it begins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import msgspec

from events.formats import text
from events.match import limits
from events.messages import FaultJson, Message, say
from events.refusals import Malformed, PastLimit

SourceLine = tuple[int, bytes]

_VALUE = msgspec.json.Decoder(msgspec.Raw)
_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])


@dataclass(frozen=True, slots=True)
class BadLine:
    line: int
    """0 where the fault is in no line."""
    error: Malformed
    item: int | None = None
    """Which of the events it is, where several share a line."""

    @property
    def detail(self) -> str:
        return ", ".join(
            filter(None, (f"item {self.item}" if self.item else None, self.error.field))
        )

    @property
    def message(self) -> Message:
        if not self.line:
            return self.error.cause
        where = [say("Line {line}", line=self.line), *filter(None, [self.detail])]
        return say("{where}: {cause}", where=where, cause=self.error.cause)

    def __str__(self) -> str:
        return str(self.message)

    def as_json(self) -> FaultJson:
        where: FaultJson = {"line": self.line, "field": self.error.field, "message": str(self)}
        return {**where, **self.error.cause.as_json()}


class MalformedLog(Exception):
    def __init__(self, *errors: BadLine) -> None:
        super().__init__(str(errors[0]))
        self.errors: Sequence[BadLine] = errors


def split(data: bytes, first: int | None = None) -> list[SourceLine]:
    """Takes JSON Lines, an array, or one event. `first` leaves the later events unread."""
    if len(data) > limits.FILE_BYTES:
        cause = say("This is over the limit of 8 MiB a file. Keep one match in each.")
        raise MalformedLog(BadLine(1, PastLimit(cause)))
    try:
        data = text.decode(data).encode()
    except Malformed as error:
        raise MalformedLog(BadLine(1, error)) from None
    lines = list(islice(_events_in(data), min(first or limits.FILE_BYTES, limits.EVENTS + 1)))
    if not lines:
        raise MalformedLog(BadLine(1, Malformed("There are no events. Add at least one.")))
    if len(lines) > limits.EVENTS:
        cause = say(
            "This is over the limits of 5,000 play events, 200 undos and disputes, "
            "and 100 rulings a match."
        )
        raise MalformedLog(BadLine(lines[-1][0], PastLimit(cause)))
    return lines


def _events_in(data: bytes) -> Iterator[SourceLine]:
    try:
        if data.lstrip().startswith(b"["):
            return _locate(data, map(bytes, _ARRAY.decode(data)))
        return _locate(data, [bytes(_VALUE.decode(data))])
    except RecursionError:
        if data.lstrip().startswith(b"["):
            raise MalformedLog(BadLine(1, too_deep())) from None
    except msgspec.DecodeError as error:
        if _is_one_value(data, error):
            line = data[: _offset(error) or len(data.rstrip())].count(b"\n") + 1
            raise MalformedLog(BadLine(line, bad_json(error))) from None
    return (
        (n, line)
        for n, line in enumerate(data.splitlines(), 1)
        if line[:1] == b"{" or line.decode().strip()
    )


def _is_one_value(data: bytes, error: msgspec.DecodeError) -> bool:
    """Says whether it was meant as one array or one indented event, and not as lines."""
    opening = data.lstrip()[:80].split(b"\n")[0].strip()
    return (opening == b"{" or opening.startswith(b"[")) and (
        "trailing characters" not in str(error) or opening in (b"{", b"[")
    )


def _locate(data: bytes, events: Iterable[bytes]) -> Iterator[SourceLine]:
    line, begin, end = 1, 0, 0
    for event in events:
        found = data.index(event, end)
        line += data.count(b"\n", begin, found)
        begin, end = found, found + len(event)
        yield line, event


def _offset(error: msgspec.DecodeError) -> int | None:
    found = re.search(r"\(byte (\d+)\)$", str(error))
    return int(found[1]) if found else None


def bad_json(error: Exception) -> Malformed:
    why = re.sub(r"^JSON is malformed: | \(byte \d+\)$", "", str(error))
    if why == "trailing characters":
        return Malformed(
            "Something follows the event on this line. Put each event on a line of its own, "
            "with no comma after it. With curl, send a file with --data-binary.",
            on_a_page=say(
                "Something follows the event on this line. Put each on a line of its own."
            ),
        )
    why = "it ends too early" if "truncated" in why else why
    return Malformed(
        "This is not JSON ({why}). Check its commas and braces, and that quotes are straight.",
        why=why,
    )


def too_deep() -> PastLimit:
    return PastLimit("This is over the limit of 16 levels of nesting.")
