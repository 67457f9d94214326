"""Finalising a tournament, and reopening it."""

from events.commands.dealing import closing
from events.commands.tournaments import rounds, sittings
from events.commands.tournaments.sittings import SittingState
from events.match.rules import RULES_VERSION
from events.match.values import Text
from events.refusals import Conflict
from events.stamps import now
from events.store.transaction import ClubTransaction
from events.tournament.day import Tournament
from events.tournament.decisions import Placed, Reopened, Sealed


def seal(transaction: ClubTransaction, tournament: Tournament) -> None:
    """Finalises and seals the tournament."""
    if tournament.waiting:
        raise Conflict("A round is seated and has not begun. Begin it, or discard it.")
    closing.close_ended(transaction)
    if not (tables := sittings.sittings(transaction, tournament)):
        raise Conflict("No round has been played. Seat the first round.")
    if unfinished := [
        t for t in tables if t.state in (SittingState.PLAYING, SittingState.DISPUTED)
    ]:
        raise Conflict(
            "These tables have no result, or an open dispute: {tables}. Close them first.",
            tables=rounds.names_of(unfinished),
            details={"matches": [table.match_id for table in unfinished]},
        )
    if (last := tournament.rounds[-1]).stages_left > 1:
        knockout = sittings.after_the_cut(transaction.club, tournament, tables)
        if len((verdict := knockout.verdict_on(last)).going_on) > 1 or verdict.undecided:
            raise Conflict(
                "The knockout has no winner yet. Seat its next stage, or record who has withdrawn."
            )
    sealed = Sealed(
        league=tournament.id,
        table=rounds.placed(sittings.final_table(transaction.club, tournament, tables)),
        events=tuple(len(table.leaves) for table in tables),
        rules=RULES_VERSION,
        time=now(),
    )
    transaction.record(sealed)


def as_it_stands(transaction: ClubTransaction, tournament: Tournament) -> tuple[Placed, ...]:
    tables = sittings.sittings(transaction, tournament)
    return rounds.placed(sittings.final_table(transaction.club, tournament, tables))


def reopen(transaction: ClubTransaction, tournament: Tournament, reason: Text) -> None:
    """Reopens a sealed tournament."""
    if not tournament.seal:
        raise Conflict("This tournament is not sealed.")
    transaction.record(Reopened(league=tournament.id, reason=reason, time=now()))
