"""Runs dealt tables. Each step stores the dealer's state and its events together, or neither.

Any server can take any table's next step. One that was overtaken reads the table again.
"""

import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

import msgspec
from sqlalchemy import Connection

from events.club.state import ClubState
from events.commands import club_states, confirmations, matches
from events.commands.club_writer import require_open
from events.commands.dealing import looks, rows
from events.commands.dealing.looks import Look
from events.commands.dealing.opening import dealer_in
from events.commands.dealing.rows import Row
from events.commands.state_cache import cache_of
from events.dealing.dealer import Answer, Move, NotOpen
from events.dealing.state import Stage
from events.dealing.table import DealtTable
from events.formats import loose, wire
from events.games import DEALERS
from events.match.roster import Player, Seat
from events.messages import Json, say
from events.refusals import Conflict, NotAllowed
from events.stamps import now
from events.store import log
from events.store.commits import Commits
from events.store.connections import BUSY_SECONDS
from events.store.database import Database
from events.store.locks import Busy, KeyedLock
from events.store.log import PendingEvents

Act = Callable[[DealtTable, int], bool]
"""Takes the real time, and says whether it changed anything that must be stored."""

Listener = Callable[[Look, int | None], None]
"""Hears of a table after each step, with the real time at which its next is due."""

_TRIES = 20


@dataclass(slots=True)
class _Open:
    row: Row
    table: DealtTable
    book: ClubState
    look: Look | None = None


class _Overtaken(Exception):
    """Another server or another writer has changed the table."""


class TableRunner:
    def __init__(
        self, database: Database, announce: Callable[[str], None], clock: Callable[[], int] = now
    ) -> None:
        self._database, self.announce, self.clock = database, announce, clock
        self._cache = cache_of(database.engine)
        self._commits = Commits(database)
        self._locks = KeyedLock()
        self.listeners: list[Listener] = []
        """They are called with the table locked, so they must neither fail nor block."""

    def look(self, table_id: str) -> Look:
        """It first does whatever is due."""
        return self._step(table_id, lambda table, now: False)

    def hear(self, table_id: str, players: Collection[int], lag: int | None = None) -> Look:
        return self._step(table_id, lambda table, now: table.hear(_among(table, players), now, lag))

    def move(
        self, table_id: str, players: Collection[int], id: str, sent: Json, answer: Answer
    ) -> Look:
        checksum = zlib.crc32(msgspec.json.encode(sent, order="sorted"))

        def act(table: DealtTable, now: int) -> bool:
            move = _read_move(table, own := _among(table, players), sent)
            return table.hear(own, now) | table.take(id, checksum, move, answer, now)

        if (look := self._step(table_id, act)).status == looks.WAITING:
            raise NotOpen
        return look

    def _step(self, table_id: str, act: Act) -> Look:
        with self._locks.take(table_id, BUSY_SECONDS):
            for _ in range(_TRIES):
                with suppress(_Overtaken):
                    opened = self._open(table_id)
                    return self._wait(opened) if isinstance(opened, Row) else self._run(opened, act)
        raise Busy("The table kept changing")

    def _open(self, table_id: str) -> _Open | Row:
        """A step changes the table, so it leaves the cache until that step is stored."""
        kept: _Open | None = self._cache.borrow(("dealt", table_id))
        if kept:
            with self._database.reading() as connection, suppress(_Overtaken):
                if rows.stands(connection, table_id) == (kept.row.club_id, kept.row.version):
                    kept.book = _require_current(connection, kept, len(kept.table.match.events))
                    return kept
        with self._database.snapshot() as connection:
            if not (row := rows.read(connection, table_id)).state:
                return row
            book, match = (
                club_states.read(connection, row.club_id),
                matches.load(connection, row.id),
            )
        table = DealtTable(DEALERS[match.game], match, row.seed, row.state, row.plan.cards)
        return _Open(row, table, book)

    def _wait(self, lobby: Row) -> Look:
        if self.clock() >= (lobby.due or 0):
            with self._database.writing(lobby.club_id) as connection:
                rows.drop_lobby(connection, lobby.id)
            raise _Overtaken
        return self._tell(looks.of_a_lobby(lobby), lobby.due)

    def _run(self, opened: _Open, act: Act) -> Look:
        table, moment, refusal = opened.table, self.clock(), None
        before = len(table.match.events), table.state.stage
        if _is_closed(opened.book, opened.row.id):
            table.state.stage = Stage.OVER
        table.run(moment)
        try:
            changed = act(table, moment)
        except NotOpen as error:
            changed, refusal = True, error
        table.run(moment)
        changed |= before != (len(table.match.events), table.state.stage)
        if opened.row.due is not None and (changed or moment >= opened.row.due):
            self._store(opened, before[0], table.due(moment))
        look = opened.look = opened.look or looks.of_a_table(opened.row, table)
        self._cache.keep(("dealt", look.id), opened, look.events)
        self._tell(look, opened.row.due)
        if refusal:
            raise refusal
        return look

    def _tell(self, look: Look, due: int | None) -> Look:
        for listener in self.listeners:
            listener(look, due)
        return look

    def _store(self, opened: _Open, stored: int, due: int | None) -> None:
        row, events = opened.row, opened.table.match.events[stored:]
        state = msgspec.json.encode(opened.table.state)

        def write(connection: Connection) -> None:
            if events and _is_closed(_require_current(connection, opened, stored), row.id):
                raise _Overtaken
            if not rows.advance(connection, row.id, row.version, state, due):
                raise _Overtaken

        if due is None:
            self._store_the_end(opened, write, stored)
        elif events:
            (entries := PendingEvents(row.id, stored)).add(events)
            self._commits.append(dealer_in(row.club_id), entries, write)
        else:
            with self._database.writing(row.club_id) as connection:
                write(connection)
            self.announce(row.id)
        opened.row, opened.look = replace(row, version=row.version + 1, due=due), None

    def _store_the_end(
        self, opened: _Open, write: Callable[[Connection], None], stored: int
    ) -> None:
        row, table, dealer = opened.row, opened.table, dealer_in(opened.row.club_id)
        with self._database.writing(row.club_id) as connection:
            log.lock(connection, row.club_id)
            write(connection)
            # A backup holds the rows of ended tables, so they must keep no secret.
            rows.forget_secrets(connection, row)
            if events := table.match.events[stored:]:
                (entries := PendingEvents(row.id, stored)).add(events)
                log.append(connection, dealer, entries)
            if events and row.id in opened.book.tournament_of:
                _confirm_for_those_there(connection, row, table)
        self.announce(row.id)


def _confirm_for_those_there(connection: Connection, row: Row, table: DealtTable) -> None:
    """They watched the result come about, so the next round need not wait for their word."""
    match, dealer = table.match, dealer_in(row.club_id)
    for player, sitter in zip(match.roster.players, table.state.sitters, strict=True):
        if sitter.ready and table.is_there(sitter):
            with suppress(Conflict):  # An annulled match has no result to confirm.
                confirmations.confirm(connection, dealer, row.id, player.label, len(match.events))


def _require_current(connection: Connection, opened: _Open, events: int) -> ClubState:
    length, mark = log.state(connection, opened.row.club_id, opened.row.id)
    book = club_states.marked(connection, opened.row.club_id, mark)
    if length != events or book.rewrites != opened.book.rewrites:
        raise _Overtaken
    return book


def _is_closed(book: ClubState, match_id: str) -> bool:
    try:
        require_open(book, match_id)
    except Conflict:
        return True
    return False


def _among(table: DealtTable, indexes: Collection[int]) -> list[Player]:
    return [player for player in table.match.roster.players if player.index in indexes]


def _read_move(table: DealtTable, own: list[Player], sent: Json) -> Move:
    roster, named = table.match.roster, {"player": own[0].label} if len(own) == 1 else {}
    readers: dict[type, Any] = {Player: roster.player.read, Seat: roster.seat.read}
    raw = loose.parse(msgspec.json.encode(named | sent))
    move: Move = wire.convert(raw, reduce(or_, table.move_types), readers)
    if move.player not in own:
        raise NotAllowed(say("A seat's token moves only that seat. Send one of its own moves."))
    return move
