"""How each table of a tournament stands. It is read from the log, so no decision rests on a lag."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from events.club import finals
from events.club.advancing import Knockout
from events.club.confirmations import (
    Confirmed,
    changes_the_result,
    is_confirmed,
    not_voided,
    when_decided,
)
from events.club.finals import Qualifier
from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState
from events.formats.leaf import Leaf, LeafReader
from events.league.outcomes import Outcome
from events.match.basis import walkovers
from events.match.match import Match
from events.match.play import Event
from events.match.report import Report, Status
from events.match.review import Ruling, Undo
from events.match.roster import Player
from events.stamps import now
from events.store.log import Stream
from events.store.repository import Repository
from events.tournament.day import Round, Tournament


class SittingState(StrEnum):
    PLAYING = "playing"
    SUBMITTED = "submitted"
    CONFIRMED = "confirmed"
    """By every player, or by the protest window's passing."""
    DISPUTED = "disputed"

    def by_now(self, tournament: Tournament, decided: int | None) -> "SittingState":
        is_over = tournament.seal or tournament.protests_are_over(decided, now())
        return SittingState.CONFIRMED if self is SittingState.SUBMITTED and is_over else self


class _Replayed(NamedTuple):
    """Threads share it, so nothing may change its match."""

    leaves: Sequence[Leaf[Event]]
    report: Report
    decided: int | None
    corrections: Sequence[Leaf[Event]]


@dataclass(frozen=True, slots=True)
class Sitting:
    """One table in one round."""

    tournament: Tournament
    round: Round
    number: int
    match_id: str
    given: Sequence[Confirmed]
    leaves: Sequence[Leaf[Event]]
    report: Report
    decided: int | None
    """When its result last changed. None while it has no result."""
    corrections: Sequence[Leaf[Event]]
    """The undos and rulings that changed its result."""

    @property
    def entries(self) -> list[str]:
        """Lists the entries in the order of the match's players."""
        return self.round.tables[self.number - 1]

    @property
    def confirmed(self) -> Sequence[Player]:
        return not_voided(self.given, self.report.match)

    @property
    def progress(self) -> SittingState:
        """Gives the state by the events alone. The end of the protest window may confirm it too."""
        report = self.report
        if report.open_disputes or report.mismatches or report.status is Status.BROKEN:
            return SittingState.DISPUTED
        if self.decided is None:
            return SittingState.PLAYING
        agreed = walkovers(report) or is_confirmed(report.match, self.confirmed)
        return SittingState.CONFIRMED if agreed else SittingState.SUBMITTED

    @property
    def state(self) -> SittingState:
        return self.progress.by_now(self.tournament, self.decided)

    @property
    def revision(self) -> tuple[object, ...]:
        """Changes when the tournament shows this table differently, and not at each move."""
        if self.decided is None and (progress := self.progress) is SittingState.PLAYING:
            return progress, len(self.corrections)
        return len(self.leaves), len(self.given)

    def outcome(self, club: ClubState, events: int | None = None) -> Outcome | None:
        """Gives its outcome after so many events, or after all."""
        report, match = self.report, self.report.match
        if events is not None:
            report = Report(Match(match.game, match.roster, match.events[:events]))
        return outcome_of(club, self.match_id, self.leaves[0].time, report)


def sittings(repo: Repository, tournament: Tournament) -> list[Sitting]:
    """Lists the tables by round. Only the matches that have changed are replayed."""
    replayed = repo.shared(tournament.matches, _replayed)
    given = repo.confirmations(*tournament.matches)
    return [
        Sitting(tournament, round, number, id, given[id], *replayed[id])
        for round in tournament.rounds
        for number, id in enumerate(round.matches, 1)
    ]


def _replayed(stream: Stream) -> _Replayed:
    reader = LeafReader.of(stream.leaves[0], stream.texts)
    report = Report(reader.replay(leaves := reader.read(stream.leaves)))
    reviews = (leaf for leaf in leaves if type(leaf.event) in (Undo, Ruling))
    corrections = [leaf for leaf in reviews if changes_the_result(leaf.event)]
    return _Replayed(leaves, report, when_decided(report, leaves), corrections)


def late_corrections(tournament: Tournament, tables: Sequence[Sitting]) -> dict[str, int]:
    """Finds each match's first event that changed it after the next round was seated."""
    seated_after = {round.number - 1: round.seated.after for round in tournament.every_round()}
    late: dict[str, int] = {}
    for table in tables:
        for leaf in table.corrections:
            if leaf.position > seated_after.get(table.round.number, leaf.position):
                late.setdefault(table.match_id, leaf.number)
    return late


def ranked(
    club: ClubState,
    tournament: Tournament,
    tables: Sequence[Sitting],
    without: dict[str, int] | None = None,
) -> list[Qualifier]:
    """Ranks the entries. `without` leaves out some matches' events, each from that number on."""
    cut_short = {match_id: number - 1 for match_id, number in (without or {}).items()}
    outcomes = ((t.outcome(club, cut_short.get(t.match_id)), t.leaves[0].position) for t in tables)
    played = Membership(club, club.leagues[tournament.id]).counted(
        (outcome, position) for outcome, position in outcomes if outcome
    )
    return finals.qualifiers(club, tournament, played)


def final_table(
    club: ClubState, tournament: Tournament, tables: Sequence[Sitting]
) -> list[tuple[int, Qualifier]]:
    return finals.final_table(*after_the_cut(club, tournament, tables))


def after_the_cut(
    club: ClubState,
    tournament: Tournament,
    tables: Sequence[Sitting],
    qualifiers: list[Qualifier] | None = None,
) -> Knockout:
    outcomes = filter(None, (table.outcome(club) for table in tables if table.round.seated.final))
    by_match = {outcome.match: outcome for outcome in outcomes}
    return Knockout(club, tournament, qualifiers or ranked(club, tournament, tables), by_match)
