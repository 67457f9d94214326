"""Finalising a tournament, and reopening it."""

from events.match.rules import RULES_VERSION
from events.match.values import Text
from events.messages import say
from events.store.books import OpenBook
from events.store.errors import Conflict
from events.store.stamps import now
from events.store.tournaments import rounds, sittings
from events.store.tournaments.sittings import State
from events.tournament.day import Tournament
from events.tournament.decisions import Placed, Reopened, Sealed


def seal(desk: OpenBook, tournament: Tournament) -> None:
    if tournament.waiting:
        raise Conflict(say("A round is seated and has not begun. Begin it, or discard it."))
    if not (tables := sittings.sittings(desk.connection, tournament)):
        raise Conflict(say("No round has been played. Seat the first round."))
    if unfinished := [t for t in tables if t.state in (State.PLAYING, State.DISPUTED)]:
        why = say(
            "These tables have no result, or an open dispute: {tables}. Close them first.",
            tables=rounds.names_of(unfinished),
        )
        raise Conflict(why, matches=[table.match_id for table in unfinished])
    sealed = Sealed(
        league=tournament.id,
        table=rounds.placed(sittings.final_table(desk.book, tournament, tables)),
        events=tuple(len(table.leaves) for table in tables),
        rules=RULES_VERSION,
        time=now(),
    )
    desk.record(sealed)


def as_it_stands(desk: OpenBook, tournament: Tournament) -> tuple[Placed, ...]:
    tables = sittings.sittings(desk.connection, tournament)
    return rounds.placed(sittings.final_table(desk.book, tournament, tables))


def reopen(desk: OpenBook, tournament: Tournament, reason: Text) -> None:
    if not tournament.seal:
        raise Conflict(say("This tournament is not sealed."))
    desk.record(Reopened(league=tournament.id, reason=reason, time=now()))
