"""Judges events by the rules, then appends them: all of a request, or none."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from events.club.permissions import require_role
from events.club.roles import Recorder
from events.commands.matches import retries
from events.commands.players import players
from events.formats.lines import BadLine, MalformedLog, SourceLine
from events.formats.logs import Log, read_events, read_lines
from events.ledger.notes import Mark
from events.match.review import amendment_in
from events.match.roster import Roster
from events.match.rules import AgainstTheRules
from events.refusals import Declined, Malformed
from events.store import log, matches
from events.store.cache import cache_of
from events.store.commits import Commits
from events.store.connections import BUSY_SECONDS
from events.store.database import Database
from events.store.locks import Busy, KeyedLock, Overtaken
from events.store.repository import Repository
from events.store.stored_match import StoredMatch, Version
from events.store.transaction import ClubTransaction, MatchTransaction, NewMatch

T = TypeVar("T")

Commit = Callable[[Callable[[Connection], Mark]], Mark]


@dataclass(frozen=True, slots=True)
class Appended:
    match_id: str
    events: int
    """How many the match now has."""
    new: int
    receipt: Mark
    """For the last of the events that were sent."""


class MatchWriter:
    """Judges outside the club's lock, and again if another writer got to the match first."""

    def __init__(self, database: Database) -> None:
        self._database, self._commits = database, Commits(database)
        self._cache, self._locks = cache_of(database.engine), KeyedLock()

    def start(
        self, recorder: Recorder, lines: Sequence[SourceLine], accept_irregular: bool = False
    ) -> Appended:
        """Records a new match from its start, or from its whole log."""
        sent, club_id = read_lines(lines), recorder.club_id
        require_role(recorder, sent.events)
        if sent.start.id:
            with self._database.reading() as connection:
                match_id = matches.started_with(connection, club_id, sent.start.id)
                repo = Repository(connection, club_id)
                if match_id and (done := _sent_before_an_amendment(repo, match_id, sent)):
                    return done
            if match_id:
                return self.append(recorder, match_id, lines, accept_irregular, resent=sent)
        match = sent.judged(accept_irregular)
        with self._database.writing(club_id) as connection:
            log.lock(connection, club_id)
            # A member's match may need one of the club's own events too.
            kind = ClubTransaction if recorder.is_only_a_player else MatchTransaction
            transaction = kind(connection, recorder)
            is_new = not (
                sent.start.id and matches.started_with(connection, club_id, sent.start.id)
            )
            new = _begin(transaction, sent.to_store(match), match.roster) if is_new else None
        if not new:  # A retry has won.
            return self.start(recorder, lines, accept_irregular)
        version = Version(new.entries.receipt.hash, transaction.club.rewrites)
        stored = StoredMatch(club_id, new.id, match, version)
        if not stored.had_ended:
            self._cache.keep(("writer", new.id), stored, stored.stored)
        return Appended(new.id, stored.stored, stored.stored, new.entries.receipt)

    def append(
        self,
        recorder: Recorder,
        match_id: str,
        lines: Sequence[SourceLine],
        accept_irregular: bool = False,
        expect: int | None = None,
        resent: Log | None = None,
    ) -> Appended:
        def attempt(stored: StoredMatch, commit: Commit) -> Appended:
            try:
                if resent:
                    retries.require_same_start(stored.match, resent)
                require_role(recorder, sent := read_events(stored.reader, lines))
                known = retries.already_stored(stored, sent, lines[0][0], expect)
                numbers = [number for number, _ in lines[len(known) :]]
                stored.judge(sent[len(known) :], numbers, accept_irregular)
            except (AgainstTheRules, Declined, MalformedLog):
                self._require_current(stored)  # A refusal counts only if the match has not grown.
                raise
            if new := len(stored.new):
                receipt = commit(
                    lambda connection: MatchTransaction(connection, recorder).append(stored)
                )
                stored.note_appended(receipt)
            else:
                self._require_current(stored)
                with self._database.reading() as connection:
                    receipt = log.receipt(connection, match_id, known[-1])
            return Appended(match_id, stored.stored, new, receipt)

        return self.change(recorder.club_id, match_id, attempt)

    def change(self, club_id: str, match_id: str, attempt: Callable[[StoredMatch, Commit], T]) -> T:
        """Lends the match to `attempt` until that is not Overtaken. It may `commit` work once.

        Judging changes the match, so it leaves the cache, and returns only if all went well.
        """
        deadline, overtaken, key = time.monotonic() + BUSY_SECONDS, False, ("writer", match_id)
        with self._locks.take(match_id, BUSY_SECONDS):
            while (patience := deadline - time.monotonic()) > 0:
                stored = self._open(club_id, match_id, self._cache.borrow(key))
                stored.is_contended |= overtaken
                with suppress(Overtaken):
                    outcome = attempt(
                        stored, partial(self._commits.run, club_id, patience=patience)
                    )
                    self._cache.keep(key, stored, stored.stored)
                    return outcome
                overtaken = True
        raise Busy("The match kept changing while its events were judged")

    def _open(self, club_id: str, match_id: str, kept: StoredMatch | None) -> StoredMatch:
        if (kept := kept if kept and kept.club_id == club_id else None) and not kept.is_contended:
            return kept
        with self._database.reading() as connection:
            repo = Repository(connection, club_id)
            if kept and repo.is_current(kept):
                return kept
            return repo.stored_match(repo.require_match(match_id).id, kept)

    def _require_current(self, stored: StoredMatch) -> None:
        with self._database.reading() as connection:
            if not Repository(connection, stored.club_id).is_current(stored):
                raise Overtaken


def _begin(transaction: MatchTransaction, judged: Log, last: Roster) -> NewMatch:
    try:
        players.link(transaction, judged.roster.players)
        if last is not judged.roster:
            for newcomer in judged.newcomers:
                players.link(transaction, [newcomer])
            players.require_different_people(transaction.club, last.players)
    except Malformed as error:
        raise MalformedLog(BadLine(judged.lines[0], error)) from None
    transaction.begin(new := NewMatch(judged))
    if transaction.recorder.is_only_a_player:
        players.require_true_names(transaction, judged.roster.players)
    return new


def _sent_before_an_amendment(repo: Repository, match_id: str, sent: Log) -> Appended | None:
    """Answers a log that is sent again, if its match no longer has the game or players it had."""
    if not matches.has_a_mended_start(repo.connection, match_id):
        return None
    recorded = [leaf.event for leaf in repo.match_events(match_id)]
    if not any(map(amendment_in, recorded)):
        return None
    retries.require_all_stored(recorded, sent.events)
    receipt = log.receipt(repo.connection, match_id, len(sent.events))
    return Appended(match_id, len(recorded), 0, receipt)
