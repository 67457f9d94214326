"""Which of a league's sources a file is a new version of, going by days and results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from events.club.versions import Source
from events.commands.matches.imports import Known
from events.games import game_key
from events.league.outcomes import UNNAMED_GAME
from events.match.values import fold
from events.store.repository import Repository
from service.importing.earlier import Earlier
from service.importing.files.model import FileMatch, FileResult
from service.importing.stored import ClubMatch, Seat

_MOST_OPENED = 40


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
        self._by_results: defaultdict[Hashable, list[FileMatch]] = defaultdict(list)
        self._clues: set[Hashable] = set()
        for match in others:
            day, names = match.played and match.played[:10], _names_of(match)
            self._by_results[day, _results(match.entries)].append(match)
            self._clues |= {(day, names, _game_of(match)), (names, _results(match.entries))}

    def verdict(self, name: str) -> Verdict:
        """The same name means the same file. Under a new name the content decides."""
        sources = self._earlier.sources
        named = [source for source in sources if source.was_called(name)]
        # Before a version said what it replaces, one sheet could be kept under several names.
        unlinked = [s for s in sources if all(one.replaces is None for one in s.versions)]
        tried = [s for s in sources if not named or s in unlinked or (s in named and named[1:])]
        judged = [(source, self._is_a_version_of(source)) for source in tried]
        replaced = [source for source, is_one in judged if is_one]
        if not named:
            return Verdict(replaced, [source for source, is_one in judged if is_one is None])
        return Verdict(replaced if any(s in named for s in replaced) else [*replaced, named[-1]])

    def _is_a_version_of(self, source: Source) -> bool | None:
        """Gives None where there is doubt."""
        held = self._earlier.held_by([source])
        found = [self._known[id] for id in held.keys() & self._known.keys()]
        if self._is_partial:
            return bool(found)  # One page of a list removes nothing, so no doubt needs an answer.
        missing = [known for id, known in held.items() if id not in self._known]
        sample = missing[:: len(missing) // _MOST_OPENED + 1]
        opened = {one: self._likeness(one) for one in (ClubMatch(self._repo, k) for k in sample)}
        counts, scale = Counter(opened.values()), len(missing) / max(len(sample), 1)
        lost = counts[_Likeness.LOST] * scale
        if lost == len(missing) and (not found or (self._others and 3 * len(found) <= len(held))):
            return False
        same = sum(map(is_distinctive, found)) + counts[_Likeness.SAME] * scale
        # A sheet that lacks the source's first days may only begin later.
        gone = [one.day or "" for one, likeness in opened.items() if likeness is _Likeness.LOST]
        begins_later = len(gone) > 1 and max(gone) < self._first_day
        has_few_gone = lost <= len(held) // 4 + bool(self._others) and not begins_later
        is_mostly_there = 2 * same > len(held) or (2 * same == len(held) and not lost)
        return True if not missing or (is_mostly_there and has_few_gone) else None

    def _likeness(self, stored: ClubMatch) -> _Likeness:
        names, results = frozenset(fold(s.label) for s in stored.seats), _results(stored.seats)
        alike = self._by_results.get((stored.day, results), [])
        for match in filter(is_distinctive, alike[:_MOST_OPENED]):
            is_scored = all(entry.score is not None for entry in match.entries)
            if is_scored or 2 * len(names & _names_of(match)) >= len(names):
                return _Likeness.SAME
        has_scores = any(seat.score is not None for seat in stored.seats)
        is_redated = has_scores and (names, results) in self._clues
        game = game_key(stored.game)
        is_rescored = (stored.day or self._known) and (stored.day, names, game) in self._clues
        is_near = is_redated or is_rescored or game in map(_game_of, alike[:_MOST_OPENED])
        return _Likeness.NEAR if is_near else _Likeness.LOST


def is_distinctive(match: FileMatch) -> bool:
    """Says whether another file's equal match is this one. "Ana beat Ben" can happen each week."""
    return bool(
        match.played or match.source or any(e.score is not None or e.id for e in match.entries)
    )


def _game_of(match: FileMatch) -> str:
    return game_key(match.game or UNNAMED_GAME)


def _names_of(match: FileMatch) -> frozenset[str]:
    return frozenset(fold(entry.name or "") for entry in match.entries)


def _results(lines: Collection[FileResult] | Collection[Seat]) -> Hashable:
    return frozenset(Counter((line.place, line.score) for line in lines).items())
