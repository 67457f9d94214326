"""How each table of a tournament stands. It is read from the log, so no decision rests on a lag."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from events.club import finals
from events.club.finals import Qualifier
from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState
from events.commands import club_states, confirmations
from events.commands.matches import one_of
from events.commands.state_cache import cache_of
from events.commands.tables import matches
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
    corrections: Sequence[Leaf[Event]] = ()
    """The undos and rulings that changed its result."""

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

    @property
    def revision(self) -> Hashable:
        """It changes when the tournament shows this table differently, and not at each move."""
        playing = (state := self.state) is SittingState.PLAYING
        return state, len(self.corrections if playing else self.leaves), len(self.confirmed)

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
    return _after_the_window(tournament, _result_changed(report, leaves))


def _after_the_window(tournament: Tournament, changed: int | None) -> int | None:
    return None if changed is None else changed + tournament.plan.protest_minutes * MINUTE


def _result_changed(report: Report, leaves: Sequence[Leaf[Event]]) -> int | None:
    if report.status in (Status.PLAYING, Status.FINISHED) and not report.has_a_result:
        return None
    return max(leaf.time for leaf in leaves if confirmations.changes_the_result(leaf.event))


class _Replayed(NamedTuple):
    """Threads share it, so nothing may change its match."""

    mark: Hashable
    leaves: Sequence[Leaf[Event]]
    report: Report
    confirmed: Sequence[Player]
    result_changed: int | None
    corrections: Sequence[Leaf[Event]]


def sittings(connection: Connection, tournament: Tournament) -> list[Sitting]:
    """By round and table. Only the matches that have changed since the last call are replayed."""
    cache, key = cache_of(connection.engine), ("sittings", tournament.id)
    kept: dict[str, _Replayed] = cache.share(key) or {}
    marks = _marks(connection, tournament.matches)
    if due := [id for id, mark in marks.items() if id not in kept or kept[id].mark != mark]:
        kept = {id: kept[id] for id in marks if id in kept} | dict(_replay(connection, due, marks))
        cache.keep(key, kept, sum(len(one.leaves) for one in kept.values()))
    found = []
    for round in tournament.rounds:
        for number, id in enumerate(round.matches, 1):
            _, leaves, report, confirmed, changed, corrections = kept[id]
            ends = _after_the_window(tournament, changed)
            found.append(Sitting(round, number, id, leaves, report, confirmed, ends, corrections))
    return found


def _marks(connection: Connection, match_ids: Sequence[str]) -> dict[str, Hashable]:
    """The hashes of each match's last event and confirmation, and how many erasures there were."""
    id = matches.c.id
    last = (log.last_hash(id), log.last_hash(confirmations.stream_of(id)))
    rows = connection.execute(select(id, matches.c.club_id, *last).where(one_of(match_ids))).all()
    rewrites = len(club_states.read(connection, rows[0].club_id).rewrites) if rows else 0
    return {row[0]: (*row[2:], rewrites) for row in rows}


def _replay(
    connection: Connection, match_ids: Sequence[str], marks: Mapping[str, Hashable]
) -> Iterator[tuple[str, _Replayed]]:
    given = confirmations.of_matches(connection, match_ids)
    for id, raw, texts in log.whole_streams(connection, match_ids):
        reader = LeafReader(raw[0], texts)
        leaves = reader.read(raw)
        report = Report(reader.replay(leaves))
        confirmed = confirmations.not_voided(given.get(id, ()), report.match)
        reviews = (leaf for leaf in leaves if type(leaf.event) in (Undo, Ruling))
        corrections = [leaf for leaf in reviews if confirmations.changes_the_result(leaf.event)]
        changed = _result_changed(report, leaves)
        yield id, _Replayed(marks[id], leaves, report, confirmed, changed, corrections)


def late_corrections(tournament: Tournament, tables: Sequence[Sitting]) -> dict[str, int]:
    """The first event of each match that changed its record after the next round was seated."""
    seated_after = {round.number - 1: round.seated.after for round in tournament.every_round()}
    late: dict[str, int] = {}
    for table in tables:
        for leaf in table.corrections:
            if leaf.position > seated_after.get(table.round.number, leaf.position):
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
    book: ClubState,
    tournament: Tournament,
    tables: Sequence[Sitting],
    qualifiers: list[Qualifier] | None = None,
) -> list[tuple[int, Qualifier]]:
    outcomes = filter(None, (table.outcome(book) for table in tables if table.round.seated.final))
    by_match = {outcome.match: outcome for outcome in outcomes}
    qualifiers = qualifiers or ranked(book, tournament, tables)
    return finals.final_table(book, tournament, qualifiers, by_match)
