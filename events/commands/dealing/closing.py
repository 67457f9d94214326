"""Closes a dealt table whose match has ended: its seed, its no-shows and its confirmations."""

from collections.abc import Collection
from copy import copy

import msgspec

from events.club.events import Absent
from events.club.permissions import is_open
from events.club.roles import dealer_in
from events.commands.dealing import rows
from events.commands.dealing.rows import Row
from events.commands.matches import confirmations
from events.dealing.state import Stage
from events.dealing.table import DealtTable
from events.games import DEALERS
from events.match.report import Report
from events.store.stored_match import StoredMatch
from events.store.transaction import ClubTransaction
from events.tournament.decisions import Change, Changed, Forfeit


def take_up(row: Row, stored: StoredMatch) -> DealtTable:
    assert row.state
    table = DealtTable(
        DEALERS[stored.match.game], stored.match, row.seed, row.state, row.plan.cards
    )
    stored.match = table.match
    return table


def close_ended(
    transaction: ClubTransaction, among: Collection[str] | None = None, is_reported: bool = False
) -> None:
    """Does the dealer's last step now, because the caller is about to close these matches."""
    dealing = copy(transaction)
    dealing.recorder = dealer_in(transaction.club_id)
    for row in rows.being_dealt(transaction.connection, transaction.club_id, among):
        if not is_open(transaction.club, row.id):
            continue
        table = take_up(row, stored := dealing.stored_match(row.id))
        table.close_if_ended(is_reported)
        if table.state.stage is Stage.OVER:
            stored.note_appended(dealing.append(stored))
            state = msgspec.json.encode(table.state)
            rows.advance(transaction.connection, row.id, row.version, state, None)
            after_the_reveal(dealing, row, table)


def after_the_reveal(transaction: ClubTransaction, row: Row, table: DealtTable) -> None:
    # A backup holds the rows of ended tables, so they must keep no secret.
    rows.forget_secrets(transaction.connection, row)
    day = transaction.club.tournament_of.get(row.id)
    for player, ruling in table.no_shows.items():
        transaction.record(Absent(match=row.id, index=player.index))
        # In a later round, or through a substitute, the entry may be here after all.
        entry = day and day.entries[day.seated_at(row.id)[player.index]]
        sat = transaction.club.who_sat(row.id, player.index, player.link)
        is_theirs = entry and entry.present and transaction.club.person(entry.player) == sat
        if day and entry and is_theirs and row.id in day.rounds[-1].matches:
            forfeit = Forfeit(match=row.id, ruling=ruling)
            transaction.record(
                Changed(league=day.id, entry=entry.id, change=Change.NO_SHOW, forfeit=forfeit)
            )
    # Those who watched the result come about have seen it, so the next round need not wait.
    report = Report(table.match)
    if day and report.has_a_result and not table.was_cut_short:
        seats = zip(table.match.roster.players, table.state.sitters, strict=False)
        there = [player for player, sitter in seats if sitter.ready and table.is_there(sitter)]
        confirmations.confirm_for(transaction, row.id, report, there)
