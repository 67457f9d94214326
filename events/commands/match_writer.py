"""Judges events by the rules, then appends them: all of a request, or none."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from events.club.roles import Recorder, Role
from events.club.state import ClubState
from events.commands import closing, club_states, matches, own_matches, players, retries
from events.commands.club_writer import require_open
from events.commands.confirmations import changes_the_result
from events.commands.dealing.rows import is_live
from events.commands.judging import judge, judge_log
from events.commands.open_matches import OpenMatch
from events.commands.replayed_matches import brought_up_to
from events.commands.state_cache import cache_of
from events.formats.lines import BadLine, MalformedLog, SourceLine
from events.formats.logs import Log, misplaced_start, read_events, read_lines
from events.ledger.notes import Mark
from events.match.errors import Malformed
from events.match.match import Match
from events.match.play import Event, Result, Start, Stop
from events.match.review import Dispute, Reveal, Ruling
from events.messages import say
from events.refusals import AgainstTheRules, Conflict, Declined, NotAllowed
from events.store import log
from events.store.commits import Commits
from events.store.connections import BUSY_SECONDS
from events.store.database import Database
from events.store.locks import Busy, KeyedLock
from events.store.log import PendingEvents


@dataclass(frozen=True, slots=True)
class Appended:
    match_id: str
    events: int
    """How many the match now has."""
    new: int
    receipt: Mark
    """For the last of the events that were sent."""


class _Seen(NamedTuple):
    """A match as it stood before a request's events were judged."""

    match_id: str
    events: int
    ended: bool


class _Stale(Exception):
    """Another process has changed the match. The events must be judged again."""


class MatchWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache = cache_of(database.engine)
        self._commits = Commits(database)
        # This process's writers to one match take turns. Other matches do not wait.
        self._locks = KeyedLock()

    def start(
        self, recorder: Recorder, lines: Sequence[SourceLine], accept_irregular: bool = False
    ) -> Appended:
        """Records a new match from its start, or from its whole log."""
        sent = read_lines(lines)
        _require_role(recorder, sent.events)
        with self._database.reading() as connection:
            match_id = _begun_before(connection, recorder, sent)
        if match_id is None:
            match, judged = judge_log(recorder.club_id, sent, accept_irregular)
            with self._database.writing(recorder.club_id) as connection:
                log.lock(connection, recorder.club_id)
                match_id = _begun_before(connection, recorder, sent)  # A retry may have won.
                book = club_states.read(connection, recorder.club_id)
                new = None if match_id else _write_match(connection, book, recorder, sent, judged)
            if new:
                match.rewrites = book.rewrites
                return self._stored(new.id, match, len(match), new.entries.receipt)
        assert match_id
        return self.append(recorder, match_id, lines, accept_irregular, resent=sent)

    def append(
        self,
        recorder: Recorder,
        match_id: str,
        lines: Sequence[SourceLine],
        accept_irregular: bool = False,
        expect: int | None = None,
        resent: Log | None = None,
    ) -> Appended:
        def attempt(match: OpenMatch) -> Appended:
            seen = _Seen(match_id, len(match), match.match.replay.table.ended)
            with self._refusing_only_if_current(match, seen):
                if resent:
                    _require_same_start(match.match, resent)
                sent = read_events(match.reader, lines)
                _require_role(recorder, sent)
                stored = _already_stored(match, sent, lines, expect)
                numbers = [number for number, _ in lines[len(stored) :]]
                judged = judge(match, sent[len(stored) :], numbers, accept_irregular)
            if judged:
                return self._write(recorder, match, seen, judged, deadline)
            with self._database.reading() as connection:
                _require_current(connection, match, seen)
                return self._stored(
                    match_id, match, 0, log.receipt(connection, match_id, stored[-1])
                )

        deadline, overtaken = time.monotonic() + BUSY_SECONDS, False
        with self._locks.take(match_id, BUSY_SECONDS):
            while time.monotonic() < deadline:
                with suppress(_Stale):
                    return attempt(self._open(recorder.club_id, match_id, overtaken))
                overtaken = True
        raise Busy("The match kept changing while its events were judged")

    @contextmanager
    def _refusing_only_if_current(self, match: OpenMatch, seen: _Seen) -> Iterator[None]:
        try:
            yield
        except (AgainstTheRules, Declined, MalformedLog):
            with self._database.reading() as connection:
                _require_current(connection, match, seen)
            raise

    def _open(self, club_id: str, match_id: str, overtaken: bool) -> OpenMatch:
        """Judging changes the match, so it leaves the cache until its events are stored."""
        kept: OpenMatch | None = self._cache.borrow(("judged", match_id))
        if kept and kept.club_id == club_id and not kept.shared:
            return kept
        with self._database.reading() as connection:
            matches.require(connection, club_id, match_id)
            # The club is read before the match. An erasure between the two then shows as stale.
            book = club_states.read(connection, club_id)
            leaves, texts = log.leaves(connection, match_id), log.texts_of(connection, match_id)
        earlier = kept.shared if kept and kept.rewrites == book.rewrites else None
        replayed = brought_up_to(earlier, leaves, texts)
        match = OpenMatch(club_id, replayed.match, book.rewrites)
        match.shared = replayed if overtaken or kept else None
        return match

    def _write(
        self,
        recorder: Recorder,
        match: OpenMatch,
        seen: _Seen,
        judged: Sequence[Event],
        deadline: float,
    ) -> Appended:
        def check(connection: Connection) -> None:
            require_open(book := _require_current(connection, match, seen), seen.match_id)
            _require_no_shows_kept(book, seen.match_id, match.match, judged)
            _require_left_to_the_dealer(connection, recorder, seen.match_id, match.match, judged)
            seats = match.match.roster.players
            own_matches.require_own_match(book, recorder, seen.match_id, seats, judged)
            changes = seen.ended and any(map(changes_the_result, judged))
            own_matches.require_own_entries(
                connection, book, recorder, seen.match_id, judged, changes
            )
            if seen.ended and not recorder.role.includes(Role.REFEREE):
                # Any change would void the confirmations, and so open the way to an undo.
                if changes:
                    closing.require_unconfirmed(connection, seen.match_id)
                if tournament := book.tournament_of.get(seen.match_id):
                    closing.require_time_to_protest(connection, tournament, seen.match_id)

        entries = PendingEvents(seen.match_id, seen.events)
        entries.add(judged)
        self._commits.append(recorder, entries, check, deadline - time.monotonic())
        return self._stored(seen.match_id, match, len(judged), entries.receipt)

    def _stored(self, match_id: str, match: OpenMatch, new: int, receipt: Mark) -> Appended:
        appended = Appended(match_id, len(match), new, receipt)
        if new and match.shared:
            match.shared.mark = receipt.hash
        self._cache.keep(("judged", match_id), match, len(match))
        return appended


def _require_current(connection: Connection, match: OpenMatch, seen: _Seen) -> ClubState:
    length, mark = log.state(connection, match.club_id, seen.match_id)
    book = club_states.marked(connection, match.club_id, mark)
    if length != seen.events or book.rewrites != match.rewrites:
        raise _Stale
    return book


def _require_no_shows_kept(
    book: ClubState, match_id: str, match: Match, judged: Sequence[Event]
) -> None:
    """The club's log records a no-show too, so only the desk can reverse the whole of it."""
    for number in (event.overturns for event in judged if isinstance(event, Ruling)):
        lapsing = match.events[number - 1] if number else None
        for remedy in lapsing.remedies if isinstance(lapsing, Ruling) else ():
            if remedy.forfeit and (match_id, remedy.forfeit.index) in book.absent:
                raise Conflict(say("That ruling records a no-show. Reverse it under People."))


def _require_left_to_the_dealer(
    connection: Connection, recorder: Recorder, match_id: str, match: Match, judged: Sequence[Event]
) -> None:
    def meddles(event: Event) -> bool:
        if isinstance(event, Ruling):
            return bool(event.changes)
        # A player who could call time would do so while they lead.
        may_end_it = isinstance(event, Stop | Result) and not recorder.is_only_a_player
        return not (may_end_it or isinstance(event, Dispute))

    if not match.replay.start.commitment:
        return
    if Reveal in map(type, judged) and sum(type(event) is Reveal for event in match.events) > 1:
        raise Conflict(say("This match's seed has been revealed already."))
    if any(map(meddles, judged)) and is_live(connection, match_id):
        raise Conflict(say("This match is being dealt. Wait for its end, or call time first."))


def _write_match(
    connection: Connection, book: ClubState, recorder: Recorder, sent: Log, judged: Sequence[Event]
) -> matches.NewMatch:
    try:
        players.link(connection, book, recorder.club_id, sent.roster.players)
    except Malformed as error:
        raise MalformedLog(BadLine(sent.lines[0], error)) from None
    new = matches.NewMatch(sent, judged)
    own_matches.require_own_match(book, recorder, new.id, sent.roster.players, judged)
    own_matches.require_true_names(connection, book, recorder, sent.roster.players)
    matches.write(connection, recorder, [new])
    return new


def _begun_before(connection: Connection, recorder: Recorder, sent: Log) -> str | None:
    start_id = sent.start.id
    return matches.started_with(connection, recorder.club_id, start_id) if start_id else None


def _require_same_start(match: Match, resent: Log) -> None:
    if resent.game is not match.game:
        raise retries.differs(1)
    retries.require_same_players(match.roster, resent.roster)


def _require_role(recorder: Recorder, events: Sequence[Event]) -> None:
    if not recorder.role.includes(Role.REFEREE) and any(type(event) is Ruling for event in events):
        raise NotAllowed(say("Only a referee may send a ruling. Use a referee's token."))


def _already_stored(
    match: OpenMatch, sent: Sequence[Event], lines: Sequence[SourceLine], expect: int | None
) -> list[int]:
    if isinstance(sent[0], Start) and match.numbers.get(sent[0].id or "") != 1:
        raise MalformedLog(BadLine(lines[0][0], misplaced_start()))
    stored = retries.already_stored(match.match, match.numbers, sent)
    count = len(match)
    # A sender who missed the answer expects the count from before its own stored events.
    own_tail = expect is not None and stored == list(range(min(expect, count) + 1, count + 1))
    if len(stored) < len(sent) and expect not in (None, count) and not (stored and own_tail):
        raise Conflict(
            say(
                "The match is at event {count}, not {expect}. Read what is new, then send again.",
                count=count,
                expect=expect,
            ),
            events=count,
        )
    return stored
