"""Finds, for the matches of a file that are not as they were, the stored match that each one was.

A wrong pair does no harm to the table: amending one match to another equals removing and adding.
A right pair keeps the match's history, and what was decided about it by hand.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from events.commands.matches.imports import Identity
from service.importing.files.model import FileMatch
from service.importing.people import People
from service.importing.stored import ClubMatch

_MOST_TRIED = 50


class _Traits(NamedTuple):
    content: str | None
    named: str | None
    """The stored match that it is, or that its id in the file points to."""
    day: str | None
    lines: frozenset[tuple[str, Decimal | int | None, Decimal | None]]

    @property
    def people(self) -> frozenset[str]:
        return frozenset(line[0] for line in self.lines)

    @property
    def results(self) -> Hashable:
        return frozenset(line[1:] for line in self.lines)


# The surest comes first. Content comes before the id, because sorting a sheet can renumber it.
_CLUES: tuple[Callable[[_Traits], Hashable], ...] = (
    lambda one: one.content,
    lambda one: (one.day, one.lines),
    lambda one: one.named,
    lambda one: (one.day, one.people),
    lambda one: one.lines,
)
_WEAK_CLUES: tuple[Callable[[_Traits], Hashable], ...] = (
    lambda one: (one.day, one.results),
    lambda one: (one.day,),
)


def pairs(
    unsettled: Sequence[tuple[FileMatch, Identity]],
    named: Mapping[str, str],
    stored: Sequence[ClubMatch],
    people: People,
) -> dict[int, ClubMatch]:
    """Pairs each index in `unsettled` with a stored match. `named` has those known by their key."""
    left = {
        index: _of_a_file(match, identity, named.get(identity.key), people)
        for index, (match, identity) in enumerate(unsettled if stored else ())
    }
    free, found = {one: _of_the_club(one, people) for one in stored}, {}
    for clue in (*_CLUES, *_WEAK_CLUES):
        waiting: defaultdict[Hashable, deque[ClubMatch]] = defaultdict(deque)
        for one, traits in free.items():
            # A wrong pair would take a match away from the other source that has it.
            if clue in _CLUES or not one.is_in_another_source:
                waiting[clue(traits)].append(one)
        for index, traits in list(left.items()):
            others = waiting[clue(traits)] if clue(traits) is not None else deque()
            tried = islice(others, _MOST_TRIED if clue in _WEAK_CLUES else 1)
            best = max(tried, key=lambda one: _shared(traits, free[one]), default=None)
            if best and (clue in _CLUES or _shared(traits, free[best]) >= 1 / 2):
                others.remove(best)
                found[index] = best
                del left[index], free[best]
    return found


def _shared(one: _Traits, other: _Traits) -> float:
    return len(one.people & other.people) / max(len(one.people), len(other.people))


def _of_a_file(match: FileMatch, identity: Identity, named: str | None, people: People) -> _Traits:
    lines = ((people.guess(e.name or "", e.id), e.place, e.score) for e in match.entries)
    return _Traits(identity.content, named, match.played and match.played[:10], frozenset(lines))


def _of_the_club(stored: ClubMatch, people: People) -> _Traits:
    erased = people.erased.values()
    lines = (
        (people.guess(s.label, s.person if s.person in erased else None), s.place, s.score)
        for s in stored.seats
    )
    return _Traits(stored.known.content, stored.known.match_id, stored.day, frozenset(lines))
