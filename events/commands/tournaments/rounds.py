"""Seating a round, making the cut, and beginning play."""

from collections.abc import Iterable, Sequence

from events.club.finals import Qualifier, above_the_cut
from events.commands.dealing import opening
from events.commands.players import players
from events.commands.tournaments import people, plans, sittings
from events.commands.tournaments.sittings import Sitting, SittingState
from events.formats.tables import shown
from events.match.values import Score, Text
from events.messages import say
from events.refusals import Conflict
from events.store.transaction import ClubTransaction, NewMatch
from events.tournament.day import Round, Tournament
from events.tournament.decisions import Begun, Discarded, Placed, Seated, Swapped
from events.tournament.draws import draw
from events.tournament.seating import METHOD, MOST_ROUNDS


def seat(
    transaction: ClubTransaction, tournament: Tournament, override: Text | None = None
) -> None:
    """Seats everyone who is present for the next round, in place of any that has not begun."""
    if len(tournament.rounds) >= MOST_ROUNDS:
        raise Conflict("A tournament has at most {most} rounds.", most=MOST_ROUNDS)
    _seat(transaction, tournament, override, None)


def cut(
    transaction: ClubTransaction,
    tournament: Tournament,
    size: int | None = None,
    override: Text | None = None,
) -> None:
    """Seats the final tables."""
    if not tournament.rounds:
        raise Conflict("No round has been played. Seat the first round.")
    _seat(
        transaction, tournament, override, size or tournament.plan.cut or tournament.plan.table_size
    )


def _seat(
    transaction: ClubTransaction, tournament: Tournament, override: Text | None, cut: int | None
) -> None:
    if tournament.final and tournament.final.matches:
        raise Conflict("The final has begun, and no round follows it.")
    tables = sittings.sittings(transaction, tournament)
    unsettled = [table for table in tables if table.state is not SittingState.CONFIRMED]
    if unsettled and not override:
        raise Conflict(
            "These tables are not confirmed: {tables}. Wait, or give a reason to go on.",
            tables=names_of(unsettled),
            details={"matches": [table.match_id for table in unsettled]},
        )
    present = [q for q in sittings.ranked(transaction.club, tournament, tables) if q.entry.present]
    if len(present) < 2:
        raise Conflict("A round needs two players or more. Check them in.")
    field = [qualifier.entry for qualifier in present[:cut]]
    seated = Seated(
        league=tournament.id,
        tables=tuple(
            map(tuple, draw(tournament.plan, field, tournament.rounds, bool(cut), METHOD))
        ),
        standings=placed((qualifier.row.rank, qualifier) for qualifier in present),
        seed=tournament.plan.seed,
        seating=tournament.plan.seating,
        method=METHOD,
        after=transaction.head(),
        final=bool(cut),
        override=override if unsettled else None,
    )
    transaction.record(seated)


def names_of(tables: Sequence[Sitting]) -> list[object]:
    named = [
        say("round {round} table {table}", round=t.round.number, table=t.number) for t in tables
    ]
    return [*named[:6], *["…"] * (len(named) > 6)]


def placed(ranks: Iterable[tuple[int, Qualifier]]) -> tuple[Placed, ...]:
    return tuple(
        Placed(entry=q.entry.id, rank=rank, points=Score(str(shown(q.points)))) for rank, q in ranks
    )


def _waiting(tournament: Tournament) -> Round:
    if not tournament.waiting:
        raise Conflict("No round is waiting to begin. Seat one first.")
    return tournament.waiting


def discard(transaction: ClubTransaction, tournament: Tournament) -> None:
    """Drops a round before it begins."""
    _waiting(tournament)
    transaction.record(Discarded(league=tournament.id))


def swap(transaction: ClubTransaction, tournament: Tournament, one: str, other: str) -> None:
    seated = _waiting(tournament).entries
    first, second = (people.entry_called(transaction, tournament, name).id for name in (one, other))
    if first == second or not {first, second} <= set(seated):
        raise Conflict("Choose two different players who are seated in this round.")
    transaction.record(Swapped(league=tournament.id, one=first, other=second))


def is_out_of_date(tournament: Tournament, round: Round) -> bool:
    """Says whether someone has come or gone since it was seated."""
    present = {entry.id for entry in tournament.entries.values() if entry.present}
    return (
        not present >= set(round.entries) if round.seated.final else present != set(round.entries)
    )


def misses_the_cut(round: Round, through: Iterable[str]) -> bool:
    """Says whether it is a final that others than those `through` the cut are seated in."""
    return round.seated.final and set(round.entries) != set(through)


def begin(transaction: ClubTransaction, tournament: Tournament) -> None:
    """Begins the seated round, with a match at every table or at none."""
    if is_out_of_date(tournament, round := _waiting(tournament)):
        raise Conflict("Someone has come or gone since this round was seated. Seat it again.")
    tables = sittings.sittings(transaction, tournament) if round.seated.final else []
    if misses_the_cut(
        round, above_the_cut(tournament, sittings.ranked(transaction.club, tournament, tables))
    ):
        raise Conflict("The standings have changed since the cut. Discard it, and cut again.")
    transaction.record(
        Begun(league=tournament.id, matches=start_matches(transaction, tournament, round.tables))
    )


def start_matches(
    transaction: ClubTransaction, tournament: Tournament, tables: Iterable[Sequence[str]]
) -> tuple[str, ...]:
    names, new = players.told_apart(transaction), []
    for table in tables:
        ids = [tournament.entries[entry].player for entry in table]
        sent = plans.opening_for(tournament.plan, ids, names)
        new.append(opening.gather(transaction, sent) if tournament.plan.dealt else NewMatch(sent))
    return tuple(transaction.begin(*new))
