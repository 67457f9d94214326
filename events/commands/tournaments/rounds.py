"""Seating a round, making the cut, and beginning play."""

from collections.abc import Iterable, Sequence

from events.club.advancing import Knockout, as_seated
from events.club.finals import Qualifier, above_the_cut
from events.commands.dealing import closing, opening
from events.commands.players import players
from events.commands.tournaments import forfeits, people, plans, sittings
from events.commands.tournaments.sittings import Sitting, SittingState
from events.formats.tables import shown
from events.match.values import Score, Text
from events.messages import say
from events.refusals import Conflict
from events.store.transaction import ClubTransaction, NewMatch
from events.tournament.day import Entry, Round, Tournament
from events.tournament.decisions import Begun, Discarded, Placed, Seated, Swapped
from events.tournament.draws import draw
from events.tournament.seating import METHOD, MOST_ROUNDS


def seat(
    transaction: ClubTransaction, tournament: Tournament, override: Text | None = None
) -> None:
    """Seats the next round, or a knockout's next stage, in place of any that has not begun."""
    if len(tournament.rounds) >= MOST_ROUNDS and not tournament.rounds[-1].seated.final:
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
    plan, stages = tournament.plan, tournament.rounds[-1].stages_left if tournament.rounds else 0
    if stages == 1:
        raise Conflict("The final has begun, and no round follows it.")
    closing.close_ended(transaction)
    tables = sittings.sittings(transaction, tournament)
    unsettled = [table for table in tables if table.state is not SittingState.CONFIRMED]
    if unsettled and not override:
        raise Conflict(
            "These tables are not confirmed: {tables}. Wait, or give a reason to go on.",
            tables=names_of(unsettled),
            details={"matches": [table.match_id for table in unsettled]},
        )
    knockout = sittings.after_the_cut(transaction.club, tournament, tables)
    present, left = [qualifier for qualifier in knockout.ranked if qualifier.entry.present], 0
    if stages:
        present, left = _next_stage(transaction, knockout)
        cut = len(present)
    elif not cut:
        due = tournament.due
        present = [one for one in present if one.entry.id in due]
    elif plan.knockout:
        left = len(present[:cut])
    if len(present) < 2:
        raise Conflict("A round needs two players or more. Check them in.")
    field, apart = [one.entry for one in present[:cut]], () if cut else tuple(tournament.apart)
    if cut and (resting := [one.player for one in field if one.id in tournament.sitting_out]):
        raise Conflict(
            "{name} would sit out this round, which nobody can after the cut. "
            "Take that back, or record a withdrawal.",
            name=players.get(transaction, resting[0]).name,
        )
    berths = _berths(tournament.rounds[-1], field[:left]) if stages else ()
    drawn = draw(plan, field, tournament.rounds, bool(cut), METHOD, apart, left, berths)
    seated = Seated(
        league=tournament.id,
        tables=tuple(map(tuple, drawn)),
        standings=placed((qualifier.row.rank, qualifier) for qualifier in present),
        seed=plan.seed,
        seating=plan.seating,
        method=METHOD,
        after=transaction.head(),
        final=bool(cut),
        override=override if unsettled else None,
        apart=apart,
        left=left,
        berths=berths,
    )
    transaction.record(seated)


def _berths(before: Round, going_on: Iterable[Entry]) -> tuple[int, ...]:
    if before.plan.table_size > 2:
        return ()
    at = {id: berth for berth, ids in zip(before.berths, before.tables, strict=True) for id in ids}
    return tuple(at[entry.id] for entry in going_on)


def _next_stage(transaction: ClubTransaction, knockout: Knockout) -> tuple[list[Qualifier], int]:
    """Gives those who play in it, and how many of them can still win."""
    tournament, plan = knockout.tournament, knockout.tournament.plan
    going_on, beaten, undecided = knockout.verdict_on(tournament.rounds[-1])
    for table, level in undecided.items():
        raise Conflict(
            "Table {table} does not say who goes on: {players}. "
            "Settle it, such as by a play-off, and enter or correct its result.",
            table=table,
            players=[players.get(transaction, tournament.entries[id].player).name for id in level],
        )
    if len(going_on) < 2:
        raise Conflict("Only one player is left in the knockout. Seal the tournament.")
    plays_for_third = plan.third_place and len(going_on) <= plan.table_size and len(beaten) > 1
    field = [*going_on, *beaten[: plan.table_size * plays_for_third]]
    by_id = {qualifier.entry.id: qualifier for qualifier in knockout.ranked}
    return [by_id[id] for id in field if id in by_id], len(going_on)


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
    require_the_same_stake(_waiting(tournament), first, second)
    transaction.record(Swapped(league=tournament.id, one=first, other=second))


def require_the_same_stake(round: Round, *entries: str) -> None:
    """Keeps those who lost the stage before a knockout's final out of it."""
    alive = {one.entry for one in round.seated.standings[: round.seated.left]}
    if len({entry in alive for entry in entries}) > 1:
        raise Conflict(
            "The results say who plays the final, and who for third. Correct a result instead."
        )


def is_out_of_date(tournament: Tournament, round: Round) -> bool:
    """Says whether someone has come or gone, or is newly kept apart, since it was seated."""
    present = {entry.id for entry in tournament.entries.values() if entry.present}
    if round.seated.final:
        return not present >= set(round.entries)
    return tournament.due != set(round.entries) or tuple(tournament.apart) != round.seated.apart


def misses_the_cut(knockout: Knockout) -> bool:
    """Says whether the round that waits is after the cut, and others have now earned its seats."""
    tournament, round = knockout.tournament, knockout.tournament.waiting
    if round and round is tournament.final:
        return set(round.entries) != set(above_the_cut(tournament, knockout.ranked))
    if not (round and round.seated.final):
        return False
    return knockout.as_decided()[round.number - 1] != as_seated(tournament)[round.number - 1]


def begin(transaction: ClubTransaction, tournament: Tournament) -> None:
    """Begins the seated round, with a match at every table or at none."""
    if is_out_of_date(tournament, round := _waiting(tournament)):
        raise Conflict("Someone has come or gone since this round was seated. Seat it again.")
    tables = sittings.sittings(transaction, tournament) if round.seated.final else []
    if tables and misses_the_cut(sittings.after_the_cut(transaction.club, tournament, tables)):
        if round is tournament.final:
            raise Conflict("The standings have changed since the cut. Discard it, and cut again.")
        raise Conflict("A result has changed who goes on. Discard this seating, and seat it again.")
    transaction.record(
        Begun(league=tournament.id, matches=start_matches(transaction, tournament, round.tables))
    )


def start_matches(
    transaction: ClubTransaction, tournament: Tournament, tables: Iterable[Sequence[str]]
) -> tuple[str, ...]:
    names, plan, new, alone = players.told_apart(transaction), tournament.plan, [], []
    for table in tables:
        sent = plans.opening_for(plan, [tournament.entries[id].player for id in table], names)
        is_dealt = plan.dealt and len(table) > 1
        new.append(opening.gather(transaction, sent) if is_dealt else NewMatch(sent))
        alone += [new[-1].id] * (len(table) == 1)
    ids = tuple(transaction.begin(*new))
    for match_id in alone:
        forfeits.give_a_bye(transaction, match_id)
    return ids
