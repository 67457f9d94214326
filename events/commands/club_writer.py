"""Records a club's own events."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from events.club.events import Absent, ClubEvent, Relinked
from events.club.roles import Recorder
from events.club.seasons import SeasonReopened
from events.club.state import ClubState
from events.commands import club_states
from events.messages import say
from events.refusals import Conflict
from events.store import log
from events.store.database import Database
from events.store.log import PendingEvents
from events.tournament.day import Tournament
from events.tournament.decisions import Reopened


def require_unsealed(tournament: Tournament | None) -> None:
    if tournament and tournament.seal:
        raise Conflict(say("This tournament is sealed. Only its organiser can reopen it."))


def require_unarchived(book: ClubState, league_id: str) -> None:
    if league_id in book.archived:
        raise Conflict(say("This is archived. Bring it back first, under Settings."))


def require_unended(book: ClubState, league_id: str) -> None:
    if league_id in book.ended:
        name = book.leagues[league_id].settings.name
        why = say(
            "{name} has ended, so its table is fixed. Its organiser can reopen it.", name=name
        )
        raise Conflict(why, league=league_id)


def require_open(book: ClubState, match_id: str) -> None:
    if tournament := book.tournament_of.get(match_id):
        require_unarchived(book, tournament.id)
        require_unsealed(tournament)
    if season := book.ended_with(match_id):
        require_unended(book, season.id)
    if match_id in book.superseded:
        why = say("Another match stands in this one's place. Open that one.")
        raise Conflict(why, match=book.standing(match_id))


class ClubTransaction:
    """Locks a club, so that its state stays true until commit, and records its own events."""

    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        log.lock(connection, recorder.club_id)
        self.connection = connection
        self.recorder = recorder
        self.club_id = recorder.club_id
        self.book = club_states.read(connection, self.club_id).draft()
        """This transaction's own draft, which takes each event that it records."""

    def record(self, event: ClubEvent) -> None:
        league_id = self.book.league_of(event) or ""
        require_unarchived(self.book, league_id)
        if not isinstance(event, Reopened):
            require_unsealed(self.book.tournaments.get(league_id))
        if not isinstance(event, SeasonReopened):
            require_unended(self.book, league_id)
        if isinstance(event, Absent | Relinked) and (season := self.book.ended_with(event.match)):
            require_unended(self.book, season.id)
        entries = PendingEvents(self.club_id, log.length(self.connection, self.club_id), "club")
        entries.add([event])
        log.append(self.connection, self.recorder, entries)
        self.book.evolve(event)


class ClubWriter:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def open(self, recorder: Recorder) -> Iterator[ClubTransaction]:
        with self._database.writing(recorder.club_id) as connection:
            yield ClubTransaction(connection, recorder)
