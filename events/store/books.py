"""Reads and writes a club's own events. They are the stream whose id is the club's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from events.formats.leaf import Leaf, club_leaf_reader
from events.league.book import Book, ClubEvent
from events.store import log
from events.store.database import Database
from events.store.log import Entries, Recorder


def recorded(connection: Connection, club_id: str) -> Sequence[Leaf[ClubEvent]]:
    leaves = log.leaves(connection, club_id)
    return list(map(club_leaf_reader(log.texts_of(connection, club_id)), leaves)) if leaves else []


def read(connection: Connection, club_id: str) -> Book:
    return Book(leaf.event for leaf in recorded(connection, club_id))


class OpenBook:
    """A club's book, with the club locked so that what it says stays true until commit."""

    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        log.lock(connection, recorder.club_id)
        self.connection = connection
        self.recorder = recorder
        self.club_id = recorder.club_id
        self.book = read(connection, self.club_id)

    def record(self, event: ClubEvent) -> None:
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
