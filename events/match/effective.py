"""The effective log: the play events, with every undo and every ruling in force applied."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import compress, count
from typing import Self

from events.match.play import Event, Play, Result, Start, Stop
from events.match.review import REVIEWS, Change, Remedy, Ruling, Undo
from events.match.roster import Player
from events.match.rules import REFERENCE
from events.match.values import letters_of


def rulings_among(events: Sequence[Event]) -> dict[int, Ruling[Play]]:
    return {n: event for n, event in enumerate(events, 1) if type(event) is Ruling}


def _in_force(rulings: Mapping[int, Ruling[Play]]) -> dict[int, Ruling[Play]]:
    overturned = {ruling.overturns for ruling in rulings.values()}
    return {n: ruling for n, ruling in rulings.items() if n not in overturned}


class EffectiveLog:
    def __init__(self, events: Sequence[Event], heed_rulings: bool = True) -> None:
        self.plays: dict[int, Play] = {}
        """Every play event by number, void or not, as last replaced."""
        self._first = events[0]
        self.void: set[int] = set()
        self.replaced: set[int] = set()
        self.inserted: dict[int, list[tuple[int, Play]]] = {}
        self.rulings = _in_force(rulings_among(events)) if heed_rulings else {}
        """The rulings that no other has overturned, by number."""
        for number, event in enumerate(events, 1):
            if type(event) not in REVIEWS:
                self.plays[number] = event  # type: ignore[assignment]
            elif isinstance(event, Undo):
                self.void.add(event.event)
            elif number in self.rulings:
                self.apply(number, self.rulings[number].changes)

    def apply(self, ruling: int, changes: Sequence[Change[Play]]) -> None:
        # A byte for each event, so that thousands of overlapping ranges cost little.
        struck = bytearray(next(reversed(self.plays)) + 1)
        for change in changes:
            if change.replace and change.with_:
                self.plays[change.replace] = change.with_
                self.void.discard(change.replace)
                self.replaced.add(change.replace)
                struck[change.replace : change.replace + 1] = b"\0"
            elif change.insert_after and change.event:
                self.inserted.setdefault(change.insert_after, []).append((ruling, change.event))
            elif first := change.void:
                last = change.through or first
                struck[first : last + 1] = b"\1" * (last + 1 - first)
        self.void.update(compress(count(), struck) if 1 in struck else ())

    def after(self, number: int, review: Undo | Ruling[Play]) -> Self:
        """Copies the log with this as its next event, which must overturn no ruling in force."""
        log = copy(self)
        log.plays, log.rulings = dict(self.plays), dict(self.rulings)
        log.void, log.replaced = set(self.void), set(self.replaced)
        log.inserted = {after: list(plays) for after, plays in self.inserted.items()}
        if isinstance(review, Undo):
            log.void.add(review.event)
        else:
            log.rulings[number] = review
            log.apply(number, review.changes)
        return log

    def in_order(self, last: int | None = None) -> list[tuple[int, Play]]:
        """Lists the plays up to event `last` and its insertions. 0 gives the start alone."""
        if last == 0:
            return [(1, self.plays[1])]
        if last is None and not (self.void or self.inserted):
            return list(self.plays.items())
        return [play for n in self.plays if n <= (last or n) for play in self.placed_at(n)]

    def placed_at(self, number: int) -> list[tuple[int, Play]]:
        own = (
            []
            if number in self.void or number not in self.plays
            else [(number, self.plays[number])]
        )
        return own + self.inserted.get(number, [])

    @property
    def remedies(self) -> list[Remedy]:
        return [remedy for ruling in self.rulings.values() for remedy in ruling.remedies]

    @property
    def forfeited(self) -> set[Player]:
        return {remedy.forfeit for remedy in self.remedies if remedy.forfeit}

    @property
    def standing(self) -> list[int]:
        """Lists the numbers of the play events that are not void."""
        return [number for number in self.plays if number not in self.void]

    @property
    def ending(self) -> int | None:
        """Gives the number of the result or the stop that ended the match, if one did."""
        return next((n for n in self.standing if isinstance(self.plays[n], Result | Stop)), None)

    @property
    def latest(self) -> int:
        """Gives the number of the last play event that is not void."""
        return next(number for number in reversed(self.plays) if number not in self.void)

    def check_undo(self, number: int) -> None:
        require_play(self.plays, number)
        if number != self.latest:
            raise REFERENCE.refuse(
                "event {number} cannot be undone, as the latest play event is {latest}",
                number=number,
                latest=self.latest,
            )
        if number == 1:
            raise REFERENCE.refuse("the start cannot be undone")
        if number in self.replaced:
            raise REFERENCE.refuse(
                "event {number} cannot be undone, as a ruling has replaced it", number=number
            )

    def check_changes(self, changes: Sequence[Change[Play]]) -> None:
        for change in changes:
            for number in (change.replace, change.void, change.through, change.insert_after):
                if number is not None:
                    require_play(self.plays, number)
            if change.replace == 1:
                _require_same_match(self._first, change.with_)
            elif isinstance(change.play, Start):
                raise REFERENCE.refuse("a change puts a start elsewhere than at event 1")
            elif change.void == 1:
                raise REFERENCE.refuse("a change voids the start")
            elif change.void and change.through and change.through < change.void:
                raise REFERENCE.refuse(
                    "a change voids backwards, from {first} through {last}",
                    first=change.void,
                    last=change.through,
                )


def require_play(plays: Mapping[int, Play], number: int) -> None:
    if number not in plays:
        raise REFERENCE.refuse("{number} is not an earlier play event", number=number)


def _require_same_match(start: Event, other: Play | None) -> None:
    assert isinstance(start, Start)
    if not (
        isinstance(other, Start)
        and letters_of(other.game) == letters_of(start.game)
        and other.detail is start.detail
        and set(other.seated) == set(start.seated)
    ):
        raise REFERENCE.refuse("event 1 takes only a start with the same game, detail and players")
    if other.bots and not start.bots:
        raise REFERENCE.refuse("a change cannot seat a bot. Remove the match instead")
    if other.hands != start.hands:
        raise REFERENCE.refuse("the new start gives the players other seats than the events name")
