"""Who is in a tournament: the roster, check-in, and those who come late, leave or are replaced."""

from collections.abc import Sequence
from typing import TypedDict

from events.club.state import ClubState
from events.commands.leagues import leagues
from events.commands.players import players
from events.commands.players.players import ClubPlayer, known_or_new, require_not_erased
from events.commands.tournaments import forfeits
from events.match.values import Text
from events.refusals import Conflict, NotFound
from events.store.transaction import ClubTransaction
from events.tournament.day import Entry, Tournament
from events.tournament.decisions import Change, Changed, KeptApart, Reversed, SatOut, TableFixed
from events.tournament.seating import MOST_PLAYERS

_ARRIVALS = (Change.ENTRY, Change.CHECK_IN, Change.LATE_ENTRY)


class _Why(TypedDict):
    reason: Text | None
    public: bool


def change(
    transaction: ClubTransaction,
    tournament: Tournament,
    change: Change,
    players: Sequence[str],
    substitute: str | None = None,
    reason: Text | None = None,
    public: bool = False,
) -> None:
    """Enters, checks in or drops players, by id or name. Saying it again changes nothing."""
    if (change is Change.SUBSTITUTION) != bool(substitute) or (substitute and len(players) != 1):
        raise Conflict("A substitution names one player and one substitute. Give both.")
    why = _Why(reason=reason, public=public)
    for name in players:
        if change in _ARRIVALS:
            require_not_erased(transaction.club, (player := known_or_new(transaction, name)).id)
            _arrive(transaction, tournament, player, change)
        elif substitute:
            _substitute(
                transaction,
                tournament,
                entry_called(transaction, tournament, name),
                substitute,
                why,
            )
        else:
            _leave(
                transaction, tournament, entry_called(transaction, tournament, name), change, why
            )


def _arrive(
    transaction: ClubTransaction, tournament: Tournament, player: ClubPlayer, change: Change
) -> None:
    entry = _entry_of(transaction, tournament, player)
    if entry and change is Change.ENTRY:
        return
    person = transaction.club.person(player.id)
    if entry and (entry.disqualified or transaction.club.person(entry.player) != person):
        raise _reverse_first(player)
    if entry and entry.present:
        return
    if entry:
        for forfeit in forfeits.in_the_running_round(tournament, entry):
            forfeits.take_back(transaction, entry, forfeit, if_undecided=True)
    if not entry and len(tournament.entries) >= MOST_PLAYERS:
        raise Conflict("A tournament has at most {most} players.", most=f"{MOST_PLAYERS:,}")
    if change is Change.CHECK_IN and tournament.rounds:
        change = Change.LATE_ENTRY
    entry_id = entry.id if entry else person
    transaction.record(Changed(league=tournament.id, entry=entry_id, change=change))


def _substitute(
    transaction: ClubTransaction, tournament: Tournament, entry: Entry, name: str, why: _Why
) -> None:
    require_not_erased(transaction.club, (player := known_or_new(transaction, name)).id)
    person, theirs = transaction.club.person(player.id), _entry_of(transaction, tournament, player)
    if transaction.club.person(entry.player) == person:
        return
    if entry.disqualified:
        raise _reverse_first(players.get(transaction, entry.player))
    if theirs not in (None, entry):
        raise Conflict("{name} is in this tournament. Choose someone else.", name=player.name)
    change = Change.SUBSTITUTION
    transaction.record(
        Changed(league=tournament.id, entry=entry.id, change=change, substitute=person, **why)
    )


def _leave(
    transaction: ClubTransaction, tournament: Tournament, entry: Entry, change: Change, why: _Why
) -> None:
    if entry.status is change:
        return
    if entry.disqualified:
        raise _reverse_first(players.get(transaction, entry.player))
    forfeit = forfeits.give(transaction, tournament, entry, change)
    transaction.record(
        Changed(league=tournament.id, entry=entry.id, change=change, forfeit=forfeit, **why)
    )


def reverse(
    transaction: ClubTransaction,
    tournament: Tournament,
    player: str,
    change: Change,
    number: int | None = None,
) -> None:
    """Reverses a player's latest change. It is named, so a second tap takes back nothing more."""
    entry = entry_called(transaction, tournament, player)
    if not entry.changes or entry.status is not change or number not in (None, len(entry.changes)):
        raise Conflict("That is not this player's latest change. Look again.")
    if forfeit := entry.changes[-1].forfeit:
        forfeits.take_back(transaction, entry, forfeit)
    transaction.record(Reversed(league=tournament.id, entry=entry.id, change=change))


def by_themselves(
    transaction: ClubTransaction, tournament: Tournament, player: str, change: Change
) -> None:
    """Lets a member register, check in or withdraw. They cannot undo the desk's decisions."""
    if not takes_entries(transaction.club, tournament):
        raise Conflict("This tournament takes no entries from phones now. Ask at the desk.")
    day = transaction.club.leagues[tournament.id].settings.starts
    if change is Change.CHECK_IN and day and leagues.today(transaction.club) < day:
        raise Conflict("Check-in opens on {day}.", day=day)
    own = players.get(transaction, player)
    if change is not Change.WITHDRAWAL:
        entry = _entry_of(transaction, tournament, own)
        if entry and entry.status is Change.WITHDRAWAL and change is Change.ENTRY:
            transaction.record(Changed(league=tournament.id, entry=entry.id, change=change))
        _arrive(transaction, tournament, own, change)
    elif (
        entry := entry_called(transaction, tournament, player)
    ).player not in transaction.club.records_of(player):
        raise _reverse_first(own)
    else:
        _leave(transaction, tournament, entry, change, _Why(reason=None, public=False))


def takes_entries(club: ClubState, tournament: Tournament) -> bool:
    seated = tournament.waiting or tournament.rounds
    return tournament.plan.self_entry and not (seated or tournament.id in club.archived)


def fix_table(
    transaction: ClubTransaction, tournament: Tournament, player: str, table: int | None = None
) -> None:
    """Keeps a player at one table."""
    entry = entry_called(transaction, tournament, player)
    if any(fixed == table and id != entry.id for id, fixed in tournament.fixed_tables.items()):
        raise Conflict(
            "Someone else stays at table {table}, and they would always meet. Choose another.",
            table=table,
        )
    if tournament.fixed_tables.get(entry.id) != table:
        transaction.record(TableFixed(league=tournament.id, entry=entry.id, table=table))


def sit_out(
    transaction: ClubTransaction, tournament: Tournament, player: str, sits_out: bool = True
) -> None:
    """Lets a player miss the round that begins next. They get no points for it."""
    entry = entry_called(transaction, tournament, player)
    if sits_out and tournament.final:
        raise Conflict("Nobody sits out after the cut. Record a withdrawal instead.")
    if sits_out != (entry.id in tournament.sitting_out):
        transaction.record(SatOut(league=tournament.id, entry=entry.id, sits_out=sits_out))


def keep_apart(
    transaction: ClubTransaction, tournament: Tournament, players: Sequence[str], apart: bool = True
) -> None:
    """Keeps some players from meeting before the cut, where the draw allows."""
    entries = {entry_called(transaction, tournament, name).id for name in players}
    if len(entries) < 2:
        raise Conflict("Choose two players or more.")
    if apart != (entries in map(set, tournament.apart)):
        group = tuple(sorted(entries))
        transaction.record(KeptApart(league=tournament.id, entries=group, apart=apart))


def entry_called(transaction: ClubTransaction, tournament: Tournament, name: str) -> Entry:
    player = players.meant(transaction, name)
    if not (entry := _entry_of(transaction, tournament, player)):
        raise NotFound("{name} is not in this tournament. Enter them first.", name=player.name)
    return entry


def _entry_of(
    transaction: ClubTransaction, tournament: Tournament, player: ClubPlayer
) -> Entry | None:
    ids = (tournament.entry_of.get(record) for record in transaction.club.records_of(player.id))
    return next((tournament.entries[id] for id in ids if id), None)


def _reverse_first(player: ClubPlayer) -> Conflict:
    return Conflict("{name} was disqualified or replaced. Reverse that first.", name=player.name)
