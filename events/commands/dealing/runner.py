"""Runs dealt tables. Each step stores the dealer's state and its events together, or neither.

Any server can take any table's next step, through the same writer as every other append.
"""

import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from operator import or_
from typing import Any

import msgspec
from sqlalchemy import Connection

from events.club.permissions import is_open
from events.club.roles import dealer_in
from events.commands.dealing import closing, looks, rows
from events.commands.dealing.looks import Look
from events.commands.dealing.rows import Row
from events.commands.matches.match_writer import Commit, MatchWriter
from events.dealing.dealer import Answer, Move, NotOpen
from events.dealing.table import DealtTable
from events.formats import loose, wire
from events.ledger.notes import Mark
from events.match.roster import Player, Seat
from events.messages import Json
from events.refusals import Conflict, NotAllowed
from events.stamps import now
from events.store.database import Database
from events.store.locks import Overtaken
from events.store.repository import Repository
from events.store.stored_match import StoredMatch, Version
from events.store.transaction import ClubTransaction, MatchTransaction

Act = Callable[[DealtTable, int], bool]
"""Takes the real time, and says whether it changed anything that must be stored."""

Listener = Callable[[Look, int | None], None]
"""Hears of a table after each step, with the real time at which its next is due."""


_MOST_KNOWN = 4_096


@dataclass(slots=True)
class _Open:
    row: Row
    table: DealtTable
    at: Version
    """The version of the match that the table has followed."""
    look: Look | None = None


class _NotDealt(Exception):
    def __init__(self, row: Row) -> None:
        self.row = row


class TableRunner:
    def __init__(
        self, database: Database, writer: MatchWriter, announce: Callable[[str], None]
    ) -> None:
        self._database, self._writer, self.announce, self.clock = database, writer, announce, now
        self._club_of = lru_cache(_MOST_KNOWN)(self._club_of_a_match)
        self.listeners: list[Listener] = []
        """They are called with the table locked, so they must neither fail nor block."""

    def look(self, table_id: str) -> Look:
        """Does whatever is due, and then shows the table."""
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
        try:
            club_id = self._club_of(table_id)
        except _NotDealt as lobby:
            return self._wait(lobby.row, act)
        look, refusal = self._writer.change(club_id, table_id, partial(self._run, act))
        if refusal:
            raise refusal
        return look

    def _club_of_a_match(self, table_id: str) -> str:
        with self._database.reading() as connection:
            if not (row := rows.read(connection, table_id)).state:
                raise _NotDealt(row)
        return row.club_id

    def _wait(self, lobby: Row, act: Act) -> Look:
        if self.clock() < (lobby.due or 0):
            return self._tell(looks.of_a_lobby(lobby), lobby.due)
        with self._database.writing(lobby.club_id) as connection:
            rows.drop_lobby(connection, lobby.id)
        return self._step(lobby.id, act)

    def _open(self, stored: StoredMatch) -> tuple[_Open, bool]:
        """Gives the match's table, and whether the match may still take events."""
        kept: _Open | None = stored.dealt
        with self._database.reading() as connection:
            stands = rows.stands(connection, stored.id)
            if not (
                kept and (stands, kept.at) == ((stored.club_id, kept.row.version), stored.version)
            ):
                row = rows.read(connection, stored.id)
                kept = _Open(row, closing.take_up(row, stored), stored.version)
            # The row is read first, so that it cannot be from a later step than the match.
            if not (repo := Repository(connection, stored.club_id)).is_current(stored):
                raise Overtaken
        stored.dealt = kept
        return kept, is_open(repo.club, stored.id)

    def _run(self, act: Act, stored: StoredMatch, commit: Commit) -> tuple[Look, NotOpen | None]:
        (opened, may_go_on), moment, refusal = self._open(stored), self.clock(), None
        table, stage = opened.table, opened.table.state.stage
        is_held_anew = table.hold(not may_go_on, moment)
        table.run(moment)
        try:
            changed = act(table, moment)
        except NotOpen as error:
            changed, refusal = True, error
        table.run(moment)
        changed |= bool(stored.new) or is_held_anew or stage != table.state.stage
        if opened.row.due is not None and (changed or moment >= opened.row.due):
            self._store(stored, opened, commit, table.due(moment))
        opened.look = opened.look or looks.of_a_table(opened.row, table)
        return self._tell(opened.look, opened.row.due), refusal

    def _tell(self, look: Look, due: int | None) -> Look:
        for listener in self.listeners:
            listener(look, due)
        return look

    def _store(self, stored: StoredMatch, opened: _Open, commit: Commit, due: int | None) -> None:
        row, table, state = opened.row, opened.table, msgspec.json.encode(opened.table.state)

        def write(connection: Connection) -> Mark:
            transaction = MatchTransaction(connection, dealer_in(row.club_id))
            try:
                receipt = transaction.append(stored)
            except Conflict:  # The match was closed a moment ago.
                raise Overtaken from None
            if not rows.advance(connection, row.id, row.version, state, due):
                raise Overtaken
            if due is None:
                closing.after_the_reveal(
                    ClubTransaction(connection, transaction.recorder), row, table
                )
            return receipt

        is_announced = bool(stored.new)
        stored.note_appended(commit(write))
        stored.forget_counts()
        if not is_announced:
            self.announce(row.id)
        opened.row, opened.look = replace(row, version=row.version + 1, due=due), None
        opened.at = stored.version


def _among(table: DealtTable, indexes: Collection[int]) -> list[Player]:
    return [player for player in table.match.roster.players if player.index in indexes]


def _read_move(table: DealtTable, own: list[Player], sent: Json) -> Move:
    roster, named = table.match.roster, {"player": own[0].label} if len(own) == 1 else {}
    readers: dict[type, Any] = {Player: roster.player.read, Seat: roster.seat.read}
    raw = loose.parse(msgspec.json.encode(named | sent))
    move: Move = wire.convert(raw, reduce(or_, table.move_types), readers)
    if move.player not in own:
        raise NotAllowed("A seat's token moves only that seat. Send one of its own moves.")
    return move
