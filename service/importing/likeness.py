"""Which of a league's sources a file is a new version of, going by days and results."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from events.club.versions import Source
from events.commands.matches.imports import Known
from events.games import game_key
from events.league.outcomes import UNNAMED_GAME
from events.match.values import fold
from events.messages import say
from events.store.repository import Repository
from service.importing.earlier import Earlier
from service.importing.files.model import FileMatch, FileResult, Problem
from service.importing.identities import is_distinctive
from service.importing.stored import ClubMatch, Seat

_MOST_OPENED, _TOO_MANY_FOR_CHANCE, _TELLING_SCORE = 40, 5, 10


class Verdict(NamedTuple):
    replaced: Sequence[Source] = ()
    doubted: Sequence[Source] = ()


class _Likeness(Enum):
    SAME = auto()
    """The file has the match, perhaps under other spellings."""
    NEAR = auto()
    """The file has one that may be its correction, or may be like it by chance."""
    LOST = auto()


class Comparison:
    def __init__(
        self,
        repo: Repository,
        earlier: Earlier,
        known: Sequence[tuple[FileMatch, Known]],
        others: Sequence[FileMatch],
        is_partial: bool,
    ) -> None:
        """`known` are the file's matches that the club has as they are."""
        self._repo, self._earlier, self._others = repo, earlier, others
        self._is_partial = is_partial
        self._known = {one.match_id: match for match, one in known}
        days = [match.played[:10] for match in (*self._known.values(), *others) if match.played]
        self._first_day = min(days, default="")
        self._names = frozenset[str]().union(*map(_names_of, (*self._known.values(), *others)))
        self._by_results: defaultdict[Hashable, list[FileMatch]] = defaultdict(list)
        self._clues: set[Hashable] = set()
        for match in others:
            day, names = match.played and match.played[:10], _names_of(match)
            self._by_results[day, _results(match.entries)].append(match)
            self._clues |= {(day, names, _game_of(match)), (names, _results(match.entries))}

    def verdict(self, name: str, syncs: bool) -> Verdict:
        """A source's latest name means that source. Under another name the content decides."""
        sources = self._earlier.sources
        named = [source for source in reversed(sources) if fold(source.name) == fold(name)]
        own = [max(named, key=self._share_found)] if named[1:] else named
        # Before a version said what it replaces, one sheet could be kept under several names.
        unlinked = [s for s in sources if all(one.replaces is None for one in s.versions)]
        tried = [source for source in (unlinked if own else sources) if source not in own]
        judged = [(one, self._is_a_version_of(one, one.was_called(name))) for one in tried]
        replaced = [*(source for source, is_one in judged if is_one), *own]
        # A sync of one would later remove the other's matches, so only a sync joins sources.
        if replaced[1:] and not syncs:
            return Verdict(own)
        return Verdict(replaced, [] if own else [one for one, is_one in judged if is_one is None])

    def _share_found(self, source: Source) -> float:
        held = self._earlier.held_by([source])
        alike = [one is not _Likeness.LOST for one in self._compared(held).values()]
        return (len(held.keys() & self._known.keys()) + sum(alike) / 2) / (len(held) + 1)

    def _is_a_version_of(self, source: Source, is_an_old_name: bool) -> bool | None:
        """Says whether the file is a new version of this source, or None where there is doubt."""
        held = self._earlier.held_by([source])
        found = [self._known[id] for id in held.keys() & self._known.keys()]
        if self._is_partial:
            return bool(found)  # One page of a list removes nothing, so no doubt needs an answer.
        missing, opened = len(held) - len(found), self._compared(held)
        counts, scale = Counter(opened.values()), missing / max(len(opened), 1)
        lost = counts[_Likeness.LOST] * scale
        is_all_lost = counts[_Likeness.LOST] == len(opened)
        if is_all_lost and (not found or (self._others and 3 * len(found) <= len(held))):
            return False
        same = sum(map(is_distinctive, found)) + counts[_Likeness.SAME] * scale
        # A sheet that lacks the source's first days may only begin later.
        gone = [one.day or "" for one, likeness in opened.items() if likeness is _Likeness.LOST]
        begins_later = len(gone) > 1 and max(gone) < self._first_day
        few = 0 if is_an_old_name or begins_later else len(held) // 4 + bool(self._others)
        is_mostly_there = 2 * same > len(held) or (2 * same == len(held) and not lost)
        return True if not missing or (is_mostly_there and lost <= few) else None

    def _compared(self, held: Mapping[str, Known]) -> dict[ClubMatch, _Likeness]:
        """Looks for a sample of the matches that the file does not have as they were."""
        missing = [known for id, known in held.items() if id not in self._known]
        sample = [ClubMatch(self._repo, k) for k in missing[:: len(missing) // _MOST_OPENED + 1]]
        its_names = {fold(seat.label) for stored in sample for seat in stored.seats}
        its_names.update(*(_names_of(self._known[id]) for id in held if id in self._known))
        changed, taken = its_names ^ self._names, set[int]()
        is_long = len(held) >= _TOO_MANY_FOR_CHANCE
        return {one: self._likeness(one, changed, taken, is_long) for one in sample}

    def _likeness(
        self, stored: ClubMatch, changed: set[str], taken: set[int], is_long: bool
    ) -> _Likeness:
        """A respelling takes a name out of the whole file, and brings one that is new to it."""
        names, results = frozenset(fold(s.label) for s in stored.seats), _results(stored.seats)
        scores = [abs(seat.score) for seat in stored.seats if seat.score is not None]
        is_telling = is_long or max(scores, default=0) >= _TELLING_SCORE
        for match in self._by_results.get((stored.day, results), [])[: 5 * _MOST_OPENED]:
            shared = names & _names_of(match)
            if (
                id(match) not in taken
                and names ^ _names_of(match) <= changed
                and (shared or scores)
            ):
                taken.add(id(match))
                is_same = shared and is_telling and is_distinctive(match)
                return _Likeness.SAME if is_same else _Likeness.NEAR
        is_redated = scores and (names, results) in self._clues
        is_rescored = (stored.day, names, game_key(stored.game)) in self._clues
        is_near = is_redated or (is_rescored and (stored.day or self._known))
        return _Likeness.NEAR if is_near else _Likeness.LOST


def _game_of(match: FileMatch) -> str:
    return game_key(match.game or UNNAMED_GAME)


def _names_of(match: FileMatch) -> frozenset[str]:
    return frozenset(fold(entry.name or "") for entry in match.entries)


def _results(lines: Collection[FileResult] | Collection[Seat]) -> Hashable:
    return frozenset(Counter((line.place, line.score) for line in lines).items())


def about_the_source(replaced: Sequence[Source], doubted: Sequence[Source]) -> Problem:
    names = [source.name for source in (*replaced, *doubted)]
    cause = say(
        "This file is partly like {names}. If it is a new version, give {flags}. "
        "If its matches are to count beside those, give --further.",
        names=names,
        flags=" ".join(f"--replaces {shlex.quote(name)}" for name in names),
        on_a_page=say(
            "This file is partly like {names}. Say which it is, under “What will change”."
        ),
    )
    return Problem("", cause, option="replaces")
