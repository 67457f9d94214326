"""Judges events by the rules, then appends them: all of a request, or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection

from events.formats.lines import BadLine, Line, MalformedLog
from events.formats.logs import Log, misplaced_start, read_events, read_lines
from events.league.book import Book
from events.ledger.notes import Mark
from events.match.errors import Malformed
from events.match.match import Match
from events.match.play import Event, Start
from events.match.report import Report
from events.match.review import Ruling, Undo
from events.match.rules import Impossible
from events.messages import say
from events.store import books, confirmations, log, matches, players, retries
from events.store.books import OpenBook
from events.store.database import Database
from events.store.errors import AgainstTheRules, Conflict, NotAllowed
from events.store.log import Entries, Grown, Recorder
from events.store.open_matches import OpenMatch, OpenMatches
from events.store.roles import Role
from events.store.stamps import now
from events.store.tournaments.sittings import protests_end
from events.store.turns import Turns
from events.tournament.day import Tournament


@dataclass(frozen=True, slots=True)
class Appended:
    match_id: str
    events: int
    """How many the match now has."""
    new: int
    receipt: Mark
    """For the last of the events that were sent."""


class Scribe:
    def __init__(
        self, database: Database, announce: Callable[[str, str], None] = lambda club, match: None
    ) -> None:
        """`announce` hears of each append once it is durable. It must not fail or block."""
        self._database = database
        self._announce = announce
        self._open = OpenMatches()
        # This process's writers to one match take turns. Other matches do not wait.
        self._turns = Turns()

    def start(
        self, recorder: Recorder, lines: Sequence[Line], accept_irregular: bool = False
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
                match_id = _begun_before(connection, recorder, sent)
                new_match = None if match_id else _write_match(connection, recorder, sent, judged)
            if new_match:
                return self._stored(new_match.id, match, len(match), new_match.entries.receipt)
        assert match_id
        return self.append(recorder, match_id, lines, accept_irregular, resent=sent)

    def append(
        self,
        recorder: Recorder,
        match_id: str,
        lines: Sequence[Line],
        accept_irregular: bool = False,
        expect: int | None = None,
        resent: Log | None = None,
    ) -> Appended:
        with self._turns[match_id]:
            while True:
                match = self._up_to_date(recorder, match_id)
                if resent:
                    _require_same_start(match.match, resent)
                sent = read_events(match.reader, lines)
                _require_role(recorder, sent)
                stored = _already_stored(match, sent, lines, expect)
                fresh = slice(len(stored), None)
                self._require_unconfirmed(recorder, match_id, match, sent[fresh])
                if match.tournament and sent[fresh]:
                    self._require_open(recorder, match_id, match.match, match.tournament)
                entries = Entries(match_id, len(match))
                numbers = [number for number, _ in lines[fresh]]
                judged = judge(match, sent[fresh], numbers, accept_irregular)
                entries.add(judged)
                if not judged:
                    with self._database.reading() as connection:
                        return self._stored(
                            match_id, match, 0, log.receipt(connection, match_id, stored[-1])
                        )
                try:
                    with self._database.writing(recorder.club_id) as connection:
                        log.append(connection, recorder, entries)
                        if match.tournament:
                            _require_unsealed(books.read(connection, match.club_id), match_id)
                except Grown:
                    continue  # Another process got there first. Judge again, after its events.
                return self._stored(match_id, match, len(judged), entries.receipt)

    def _require_unconfirmed(
        self, recorder: Recorder, match_id: str, match: OpenMatch, events: Sequence[Event]
    ) -> None:
        if recorder.role.includes(Role.REFEREE) or Undo not in map(type, events):
            return
        with self._database.reading() as connection:
            confirmed = confirmations.standing(connection, match_id, match.match)
        if confirmations.is_confirmed(match.match, confirmed):
            raise NotAllowed(
                say("The players have confirmed this result. Only a referee may undo.")
            )

    def _require_open(
        self, recorder: Recorder, match_id: str, match: Match, tournament: Tournament
    ) -> None:
        if tournament.seal:
            raise books.sealed()
        if recorder.role.includes(Role.REFEREE) or not match.replay.table.ended:
            return
        with self._database.reading() as connection:
            ends = protests_end(tournament, Report(match), matches.recorded(connection, match_id))
        if ends is not None and now() >= ends:
            raise NotAllowed(say("The protest window has closed. Ask a referee."))

    def _up_to_date(self, recorder: Recorder, match_id: str) -> OpenMatch:
        match = self._open.take(match_id)
        with self._database.reading() as connection:
            length, club_mark = log.state(connection, recorder.club_id, match_id)
            if match is None or (len(match), match.club_mark) != (length, club_mark):
                if not (record := matches.find(connection, match_id)):
                    raise matches.no_such_match()
                match = OpenMatch(record.club_id, matches.load(connection, match_id))
                match.club_mark = club_mark
                match.tournament = books.read(connection, record.club_id).tournament_of.get(
                    match_id
                )
        if match.club_id != recorder.club_id:
            raise matches.no_such_match()
        return match

    def _stored(self, match_id: str, match: OpenMatch, new: int, receipt: Mark) -> Appended:
        appended = Appended(match_id, len(match), new, receipt)
        self._open.put(match_id, match)
        if new:
            self._announce(match.club_id, match_id)
        return appended


def _require_unsealed(book: Book, match_id: str) -> None:
    """Inside the lock, as a seal may have come since the events were judged."""
    if book.tournament_of[match_id].seal:
        raise books.sealed()


def append_at_the_desk(
    desk: OpenBook, match_id: str, match: Match, events: Sequence[Event]
) -> None:
    """Judges and appends within the desk's own transaction. `match` takes the events too."""
    entries = Entries(match_id, len(match.events))
    entries.add(judge(OpenMatch(desk.club_id, match), events, [1] * len(events), True))
    if events:
        log.append(desk.connection, desk.recorder, entries)


def _write_match(
    connection: Connection, recorder: Recorder, sent: Log, judged: Sequence[Event]
) -> matches.NewMatch:
    try:
        book = books.read(connection, recorder.club_id)
        players.link(connection, book, recorder.club_id, sent.roster.players)
    except Malformed as error:
        raise MalformedLog(BadLine(sent.lines[0], error)) from None
    new = matches.NewMatch(sent, judged)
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
    match: OpenMatch, sent: Sequence[Event], lines: Sequence[Line], expect: int | None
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


def judge_log(club_id: str, sent: Log, accept_irregular: bool) -> tuple[OpenMatch, list[Event]]:
    """The match, and its events after the start as they are to be stored."""
    match = OpenMatch(club_id, Match(sent.game, sent.roster, sent.events[:1]))
    return match, judge(match, sent.events[1:], sent.lines[1:], accept_irregular)


def judge(
    match: OpenMatch, events: Sequence[Event], lines: Sequence[int], accept_irregular: bool
) -> list[Event]:
    """The events as they are to be stored."""
    judged = []
    for line, event in zip(lines, events, strict=True):
        try:
            findings = match.accept(event)
        except Impossible as refusal:
            raise AgainstTheRules(line, refusal.at(len(match) + 1)) from None
        except Malformed as error:
            raise MalformedLog(BadLine(line, error)) from None
        if findings and not event.irregular:
            if not accept_irregular:
                raise AgainstTheRules(line, *findings)
            event = replace(event, irregular=True)
        judged.append(event)
    return judged
