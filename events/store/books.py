"""Reads and writes a club's own events. They are the stream whose id is the club's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from events.formats.leaf import Leaf, club_leaf_reader
from events.league.book import Book, ClubEvent
from events.messages import say
from events.store import log
from events.store.database import Database
from events.store.errors import Conflict
from events.store.log import Entries
from events.store.roles import Recorder
from events.tournament.day import Tournament
from events.tournament.decisions import Reopened

_READ: dict[bytes | None, Book] = {}
"""By the hash of the club's last own event, which an erasure and a restore change too."""
_MOST_KEPT = 200


def recorded(connection: Connection, club_id: str) -> Sequence[Leaf[ClubEvent]]:
    leaves = log.leaves(connection, club_id)
    return list(map(club_leaf_reader(log.texts_of(connection, club_id)), leaves)) if leaves else []


def read(connection: Connection, club_id: str) -> Book:
    """Readers share it, so it must not be changed. `OpenBook` has one of its own."""
    return marked(connection, club_id, log.last_own(connection, club_id))


def marked(connection: Connection, club_id: str, mark: bytes | None) -> Book:
    """As `read`, for a caller who has just looked up the hash of the club's own last event."""
    if (book := _READ.get(mark)) is None:
        book = _afresh(connection, club_id)
        if log.last_own(connection, club_id) == mark:
            if len(_READ) > _MOST_KEPT:
                _READ.clear()
            _READ[mark] = book
    return book


def _afresh(connection: Connection, club_id: str) -> Book:
    return Book(leaf.event for leaf in recorded(connection, club_id))


def require_unsealed(tournament: Tournament | None) -> None:
    if tournament and tournament.seal:
        raise Conflict(say("This tournament is sealed. Only its organiser can reopen it."))


class OpenBook:
    """A club's book, with the club locked so that what it says stays true until commit."""

    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        log.lock(connection, recorder.club_id)
        self.connection = connection
        self.recorder = recorder
        self.club_id = recorder.club_id
        self.book = _afresh(connection, self.club_id)

    def record(self, event: ClubEvent) -> None:
        if not isinstance(event, Reopened):
            require_unsealed(self.book.tournaments.get(self.book.league_of(event) or ""))
        entries = Entries(self.club_id, log.length(self.connection, self.club_id), "club")
        entries.add([event])
        log.append(self.connection, self.recorder, entries)
        self.book.evolve(event)


class Clerk:
    def __init__(self, database: Database, announce: Callable[[str, str], None]) -> None:
        self._database = database
        self._announce = announce

    @contextmanager
    def open(self, recorder: Recorder) -> Iterator[OpenBook]:
        with self._database.writing(recorder.club_id) as connection:
            yield OpenBook(connection, recorder)
        self._announce(recorder.club_id, recorder.club_id)
