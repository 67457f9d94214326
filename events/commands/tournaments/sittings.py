"""How each table of a tournament stands. They are replayed here, so no decision rests on a lag."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection

from events.club import finals
from events.club.finals import Qualifier
from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState
from events.commands import confirmations
from events.formats.leaf import Leaf, LeafReader
from events.league.outcomes import Outcome
from events.match.match import Match
from events.match.play import Event
from events.match.report import Report, Status
from events.match.review import Ruling, Undo
from events.match.roster import Player
from events.stamps import now
from events.store import log
from events.tournament.day import MINUTE, Round, Tournament


class SittingState(StrEnum):
    PLAYING = "playing"
    SUBMITTED = "submitted"
    CONFIRMED = "confirmed"
    """By every player, or by the protest window's passing."""
    DISPUTED = "disputed"


@dataclass(frozen=True, slots=True)
class Sitting:
    """One table in one round."""

    round: Round
    number: int
    match_id: str
    leaves: Sequence[Leaf[Event]]
    report: Report
    confirmed: Sequence[Player]
    protests_end: int | None

    @property
    def entries(self) -> list[str]:
        """In the order of the match's players."""
        return self.round.tables[self.number - 1]

    @property
    def state(self) -> SittingState:
        report = self.report
        if report.open_disputes or report.mismatches or report.status is Status.BROKEN:
            return SittingState.DISPUTED
        if self.protests_end is None:
            return SittingState.PLAYING
        agreed = confirmations.is_confirmed(self.report.match, self.confirmed)
        return (
            SittingState.CONFIRMED
            if agreed or now() >= self.protests_end
            else SittingState.SUBMITTED
        )

    def outcome(self, book: ClubState, events: int | None = None) -> Outcome | None:
        """After so many events, or after all."""
        report, match = self.report, self.report.match
        if events is not None:
            report = Report(Match(match.game, match.roster, match.events[:events]))
        return outcome_of(book, self.match_id, self.leaves[0].time, report)


def protests_end(
    tournament: Tournament, report: Report, leaves: Sequence[Leaf[Event]]
) -> int | None:
    """None until the match has a result. Each change to its result opens the window afresh."""
    if report.status in (Status.PLAYING, Status.FINISHED) and not report.has_a_result:
        return None
    changed = max(leaf.time for leaf in leaves if confirmations.changes_the_result(leaf.event))
    return changed + tournament.plan.protest_minutes * MINUTE


def sittings(connection: Connection, tournament: Tournament) -> list[Sitting]:
    """By round and table."""
    stored = {stream[0]: stream for stream in log.whole_streams(connection, tournament.matches)}
    given = confirmations.of_matches(connection, tournament.matches)
    found = []
    for round in tournament.rounds:
        for number, match_id in enumerate(round.matches, 1):
            _, raw, texts = stored[match_id]
            reader = LeafReader(raw[0], texts)
            leaves = reader.read(raw)
            report = Report(reader.replay(leaves))
            confirmed = confirmations.not_voided(given.get(match_id, ()), report.match)
            ends = protests_end(tournament, report, leaves)
            found.append(Sitting(round, number, match_id, leaves, report, confirmed, ends))
    return found


def late_corrections(tournament: Tournament, tables: Sequence[Sitting]) -> dict[str, int]:
    """The first event of each match that changed its record after the next round was seated."""
    seated_after = {round.number - 1: round.seated.after for round in tournament.every_round()}
    late: dict[str, int] = {}
    for table in tables:
        for leaf in table.leaves:
            corrects = type(leaf.event) in (Undo, Ruling)
            too_late = leaf.position > seated_after.get(table.round.number, leaf.position)
            if too_late and corrects and confirmations.changes_the_result(leaf.event):
                late.setdefault(table.match_id, leaf.number)
    return late


def ranked(
    book: ClubState,
    tournament: Tournament,
    tables: Sequence[Sitting],
    without: dict[str, int] | None = None,
) -> list[Qualifier]:
    """`without` leaves out some matches' events, each from that number on."""
    cut_short = {match_id: number - 1 for match_id, number in (without or {}).items()}
    outcomes = ((t.outcome(book, cut_short.get(t.match_id)), t.leaves[0].position) for t in tables)
    played = Membership(book, book.leagues[tournament.id]).counted(
        (outcome, position) for outcome, position in outcomes if outcome
    )
    return finals.qualifiers(book, tournament, played)


def final_table(
    book: ClubState, tournament: Tournament, tables: Sequence[Sitting]
) -> list[tuple[int, Qualifier]]:
    outcomes = filter(None, (table.outcome(book) for table in tables if table.round.seated.final))
    by_match = {outcome.match: outcome for outcome in outcomes}
    return finals.final_table(book, tournament, ranked(book, tournament, tables), by_match)
