"""What a tournament's pages show of its results. It holds no name, and no clock."""

from collections.abc import Sequence
from functools import partial, reduce
from hashlib import sha256
from typing import TypedDict, cast

from sqlalchemy import JSON, Column, Connection, ForeignKey, Table, delete, insert, select

from events.club import advancing, finals
from events.club.finals import Qualifier
from events.club.state import ClubState
from events.commands.tournaments import rounds, sittings
from events.commands.tournaments.sittings import Sitting, SittingState
from events.formats.tables import EdgeJson, shown, write_edge
from events.match.basis import explained, source_of
from events.match.values import as_number
from events.messages import SentenceJson, say
from events.store.repository import Repository
from events.store.schema import metadata
from events.tournament.day import Tournament
from projections.engine.bookmarks import LEAGUES_BOOKMARK

displays = Table(
    "tournament_displays",
    metadata,
    Column("league_id", ForeignKey("leagues.id"), primary_key=True),
    Column("display", JSON, nullable=False),
)


class ShownTable(TypedDict):
    progress: SittingState
    decided: int | None
    source: str
    why: SentenceJson
    seats: list[tuple[str, int | None, float | None, bool]]
    """Each player's id, place and score, and whether they forfeit."""


class ShownRow(TypedDict):
    rank: int
    points: float
    played: int
    above_next: EdgeJson | None
    by_lot: bool


class Display(TypedDict):
    revision: str
    """It changes with a table's result or state, and not at each move."""
    tables: dict[str, ShownTable]
    standings: dict[str, ShownRow]
    """By entry, with the best first."""
    through: list[str]
    through_before: list[str]
    """Who was above the cut when the final was seated, or else before the late corrections."""
    since_the_cut: bool
    corrected_late: list[str]
    misses_the_cut: bool
    overtaken: tuple[list[str], list[str]]
    """Who would now go on from a stage of a knockout and did not, and the other way round."""
    final: list[tuple[str, int, float]]
    """Each entry with its rank and points, as sealed or as it stands."""


def read(repo: Repository, tournament: Tournament) -> Display:
    """Gives the worker's copy, or works it out while the worker is behind. So it never lags."""

    def stored_or_afresh() -> Display:
        stored = None
        if LEAGUES_BOOKMARK.read(repo.connection, repo.club_id) == head:
            stored = repo.connection.scalar(
                select(displays.c.display).filter_by(league_id=tournament.id)
            )
        return cast(Display, stored or from_the_log(repo, tournament))

    version = repo.club.revision, (head := repo.head())
    return repo.remembered(
        f"shown {tournament.id}", version, stored_or_afresh, len(tournament.matches)
    )


def write(connection: Connection, league_id: str, display: Display | None) -> None:
    connection.execute(delete(displays).filter_by(league_id=league_id))
    if display:
        connection.execute(insert(displays), {"league_id": league_id, "display": display})


def from_the_log(repo: Repository, tournament: Tournament) -> Display:
    """Works it out once for each change, for the worker, the desk and every page."""
    tables = sittings.sittings(repo, tournament)
    revision = sha256(repr([table.revision for table in tables]).encode()).hexdigest()
    work_out = partial(_display, repo.club, tournament, tables, revision)
    return repo.remembered(tournament.id, (repo.club.revision, revision), work_out, len(tables))


def _display(
    club: ClubState, tournament: Tournament, tables: Sequence[Sitting], revision: str
) -> Display:
    ranked = sittings.ranked(club, tournament, tables)
    late = sittings.late_corrections(tournament, tables)
    through = finals.above_the_cut(tournament, ranked)
    before = tournament.final.entries if tournament.final else through
    if not (since_the_cut := set(before) != set(through)) and late:
        before = finals.above_the_cut(tournament, sittings.ranked(club, tournament, tables, late))
    knockout = sittings.after_the_cut(club, tournament, tables, ranked)
    final = (
        tournament.seal.table if tournament.seal else rounds.placed(finals.final_table(*knockout))
    )
    return {
        "revision": revision,
        "tables": {table.match_id: shown_table(table) for table in tables},
        "standings": {qualifier.entry.id: _row(qualifier) for qualifier in ranked},
        "through": through,
        "through_before": list(before),
        "since_the_cut": since_the_cut,
        "corrected_late": list(late),
        "misses_the_cut": rounds.misses_the_cut(knockout),
        "overtaken": advancing.differences(advancing.as_seated(tournament), knockout.as_decided()),
        "final": [(one.entry, one.rank, as_number(one.points)) for one in final],
    }


def shown_table(table: Sitting, with_running_scores: bool = False) -> ShownTable:
    report, (source, _) = table.report, source_of(table.report)
    why = reduce(
        lambda one, other: say("{first} {second}", first=one, second=other), explained(report)
    )
    placed, scored = report.has_a_result, with_running_scores or table.decided is not None
    seats = [
        (
            line.player.link or "",
            line.place if placed else None,
            as_number(line.score) if scored and line.score is not None else None,
            line.player in report.forfeited,
        )
        for line in sorted(report.scoreboard, key=lambda line: line.player.index)
        if not line.player.anonymous
    ]
    progress, said = table.progress, why.as_json()
    return ShownTable(
        progress=progress, decided=table.decided, source=source, why=said, seats=seats
    )


def state_of(table: ShownTable, tournament: Tournament) -> SittingState:
    return SittingState(table["progress"]).by_now(tournament, table["decided"])


def _row(qualifier: Qualifier) -> ShownRow:
    row, by_lot = qualifier.row, qualifier.by_lot
    return {
        "rank": row.rank,
        "points": shown(qualifier.points),
        "played": len(row.season.results),
        "above_next": None if by_lot or not row.edge else write_edge(row.edge),
        "by_lot": by_lot,
    }
