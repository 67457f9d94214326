"""Tells an event that is sent again from a new one."""

from collections.abc import Mapping, Sequence
from typing import Any

from events.formats import wire
from events.formats.leaf import ERASED
from events.formats.lines import BadLine, MalformedLog
from events.formats.logs import Log, misplaced_start
from events.games import game_key
from events.match.match import Match
from events.match.play import Event, Start
from events.match.values import fold
from events.messages import say
from events.refusals import Conflict
from events.store.stored_match import StoredMatch


def already_stored(
    stored: StoredMatch, sent: Sequence[Event], line: int, expect: int | None
) -> list[int]:
    """Gives the numbers of the stored events that `sent`, from this line on, begins with."""
    if isinstance(sent[0], Start) and stored.numbers.get(sent[0].id or "") != 1:
        raise MalformedLog(BadLine(line, misplaced_start()))
    known, count = _numbers_of(stored.match, stored.numbers, sent), stored.stored
    # A sender who missed the answer expects the count from before its own stored events.
    own_tail = expect is not None and known == list(range(min(expect, count) + 1, count + 1))
    if len(known) < len(sent) and expect not in (None, count) and not (known and own_tail):
        raise Conflict(
            "The match is at event {count}, not {expect}. Read what is new, then send again.",
            count=count,
            expect=expect,
            on_a_page=say("The match has changed. Reload the page, and look again."),
            details={"events": count},
        )
    return known


def _numbers_of(match: Match, numbers: Mapping[str, int], sent: Sequence[Event]) -> list[int]:
    stored: list[int] = []
    whole_log = isinstance(sent[0], Start)
    for index, event in enumerate(sent):
        number = numbers.get(event.id) if event.id else None
        if number is None and whole_log and not event.id and index < len(match.events):
            # In a log that is sent again from its start, its place identifies an event.
            number = index + 1
        if number is None:
            break
        if not _same(_content(match.events[number - 1]), _content(event)):
            raise differs(number)
        stored.append(number)
    for event in sent[len(stored) :]:
        if event.id and event.id in numbers:
            raise Conflict(
                "{id} is already stored as event {number}, but comes after a new event here. "
                "Send the events in the order in which they happened.",
                id=event.id,
                number=numbers[event.id],
            )
    return stored


def require_all_stored(recorded: Sequence[Event], sent: Sequence[Event]) -> None:
    for number, event in enumerate(sent, 1):
        if number > len(recorded) or not _same(_content(recorded[number - 1]), _content(event)):
            raise differs(min(number, len(recorded)))


def require_same_start(match: Match, resent: Log) -> None:
    stored, sent = match.roster, resent.roster
    same_players = len(stored.seats) == len(sent.seats) and all(
        fold(old.label) == fold(new.label)
        and old.anonymous == new.anonymous
        and new.link in (None, old.link)
        for old, new in zip(stored.players, sent.players, strict=False)
    )
    if resent.game is not match.game or not same_players:
        raise differs(1)


def differs(number: int) -> Conflict:
    return Conflict(
        "This id is already stored, and event {number} of its match has other content. "
        "Give a new event or match a new id, and mend a stored one with a ruling.",
        number=number,
        on_a_page=say("This was already sent with other content. Reload the page."),
        details={"event": number},
    )


def _content(event: Event) -> dict[str, Any]:
    content = wire.write(event)
    content.pop("irregular", None)
    if isinstance(event, Start):
        content["game"] = game_key(event.game)
    return content


def _same(stored: Any, sent: Any) -> bool:
    if isinstance(stored, dict) and isinstance(sent, dict):
        # Options that are all at their defaults are written as {}, which is to leave them out.
        return all(_same(stored.get(k, {}), sent.get(k, {})) for k in stored.keys() | sent.keys())
    if isinstance(stored, list) and isinstance(sent, list):
        return len(stored) == len(sent) and all(map(_same, stored, sent))
    return bool(stored == sent or (stored == ERASED and isinstance(sent, str)))
