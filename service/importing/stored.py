"""A match that the club has, in the terms in which a file's match is compared with it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from events.club.confirmations import changes_the_result
from events.club.reports import when_played
from events.club.state import ClubState
from events.commands.matches.imports import Known
from events.games import game_key
from events.league.outcomes import UNNAMED_GAME
from events.match.play import Event
from events.match.report import Report, Status
from events.match.review import Ruling
from events.match.values import Text, fold
from events.messages import Message, say
from events.store.repository import Repository
from service.importing.files.model import FileMatch, FileResult
from service.importing.people import People

FROM_THE_FILE = Text("The file was changed")
"""The reason that a sync gives. It tells a sync's rulings from a person's."""


@dataclass(frozen=True, slots=True)
class Seat:
    label: str
    person: str | None
    place: int | None
    score: Decimal | None
    side: int | None


class ClubMatch:
    def __init__(self, repo: Repository, known: Known) -> None:
        self.known = known
        self.id = repo.club.standing(known.match_id)
        match = repo.match(self.id)
        report, start = Report(match), match.replay.start
        self.game, self.lowest_wins = str(match.game_name), match.replay.table.lowest_wins
        self.removed = report.status is Status.ANNULLED
        self.seats = [
            Seat(
                line.player.label,
                repo.club.who_sat(self.id, line.player.index, line.player.link),
                line.place,
                None if line.score is None else Decimal(line.score),
                start.side_of(line.player),
            )
            for line in (match.replay.scoreboard() if self.removed else report.scoreboard)
        ]
        self.played = when_played(repo.club, start.played, 0) if start.played else None
        self.day = self.played.date().isoformat() if self.played else None
        self.lost = report.lost
        self.is_in_another_source = False
        began, *later = repo.match_events(self.id)
        last = next((leaf for leaf in reversed(later) if _is_a_mend(leaf.event)), began)
        self.by_a_file = isinstance(last.event, Ruling) and last.event.reason == FROM_THE_FILE
        """Whether a file's correction had the last word on it."""
        is_mended = last.time > began.time or self.id != known.match_id
        self.by_hand = is_mended and not self.by_a_file
        self.has_a_moved_seat = any(
            (self.id, player.index) in repo.club.relinked for player in match.roster.players
        )
        self._club = repo.club

    def seat_of(self, entry: FileResult, people: People) -> Seat | None:
        """Finds a seat by its own label first, so that one moved to a namesake stays moved."""
        name, person = fold(entry.name or ""), people.guess(entry.name or "", entry.id)
        labelled = (s for s in self.seats if fold(s.label) == name and entry.id not in people.names)
        return next(labelled, None) or next((s for s in self.seats if s.person == person), None)

    def agrees_with(self, match: FileMatch, people: People) -> bool:
        said = moment_of(self._club, match)
        own = self.played if isinstance(said, datetime) else self.played and self.played.date()
        if self.removed or said not in (None, own) or len(match.entries) != len(self.seats):
            return False
        if game_key(match.game or UNNAMED_GAME) != game_key(self.game):
            return False
        seats = [(entry, self.seat_of(entry, people)) for entry in match.entries if entry.key]
        # Each side may have another number than it had.
        sides = {(entry.side, seat and seat.side) for entry, seat in seats}
        if any(bool(a) != bool(b) for a, b in sides) or not len(sides) == len(dict(sides)) == len(
            {b for _, b in sides}
        ):
            return False
        return all(s and (s.place, s.score) == (e.place, e.score) for e, s in seats)

    def is_relabelled_as(self, match: FileMatch) -> bool:
        """Says whether it has the same results under another game's name or on another day."""
        results = [Counter((e.place, e.score) for e in one) for one in (match.entries, self.seats)]
        labels = game_key(match.game or UNNAMED_GAME), (match.played or "")[:10] or self.day
        return results[0] == results[1] and labels != (game_key(self.game), self.day)

    def erased_in(
        self, match: FileMatch, people: People, surely: bool
    ) -> Iterator[tuple[str, str]]:
        """Pairs the folded names that the file has for a match's erased players with those players.

        Of two who tied, either can be either. They are told only if not `surely`.
        """
        for seat in (seat for seat in self.seats if seat.person in self._club.erased):
            strangers = [
                entry
                for entry in match.entries
                if entry.name
                and people.guess(entry.name) == fold(entry.name)
                and not self.seat_of(entry, people)
            ]
            alike = [e for e in strangers if (e.place, e.score) == (seat.place, seat.score)]
            told = len(found := alike or strangers) == 1 or (alike and not surely)
            if told and seat.person not in people.erased.values():
                yield fold(found[0].name or ""), seat.person or ""

    def as_in_a_file(self, names: dict[str, str]) -> FileMatch:
        entries = [
            FileResult(names.get(seat.person or ""), seat.place, seat.score, side=seat.side)
            for seat in self.seats
        ]
        played = self.played.isoformat().removesuffix("T00:00:00") if self.played else None
        return FileMatch(self.where, entries, self.game, played)

    @property
    def where(self) -> Message:
        labels = [seat.label for seat in self.seats]
        return say("The match of {players}", players=[*labels, *filter(None, [self.day])])


def moment_of(club: ClubState, match: FileMatch) -> date | None:
    """Gives the file's day for a match, with its time if it has one, on the club's clock."""
    if not match.played:
        return None
    moment = when_played(club, match.played, 0)
    return moment if "T" in match.played else moment.date()


def _is_a_mend(event: Event) -> bool:
    return changes_the_result(event) or (isinstance(event, Ruling) and not event.dispute)
