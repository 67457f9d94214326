"""Projects leagues and tournaments, from the projections of their matches and the club's state."""

from collections.abc import Sequence

from sqlalchemy import select

from events.club.membership import Membership
from events.club.state import ClubState, League
from events.store import schema
from events.store.cache import StateCache
from events.store.database import Database
from events.store.locks import KeyedLock
from events.store.matches import one_of
from events.store.repository import Repository
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.engine.failures import failures_of, record_failures, set_aside
from projections.leagues import outcomes, standings
from projections.leagues.bearing import Bearing
from projections.leagues.kept import KeptLeague, RowChanges
from projections.leagues.outcomes import Logged
from projections.leagues.standings import league_matches
from projections.tournaments import displays, fair_play
from projections.tournaments.displays import Display

MOST_MATCHES_KEPT = 40_000


class LeagueRunner:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks = KeyedLock()
        self._kept = StateCache(MOST_MATCHES_KEPT)

    def catch_up(self, club_id: str, target: int) -> None:
        """Projects up to `target`, as far as the matches are projected. Raises Overtaken."""
        with self._database.reading() as connection:
            if not connection.scalar(select(schema.leagues.c.id).filter_by(club_id=club_id)):
                return
        with self._locks.take(club_id):
            if (origin := LEAGUES_BOOKMARK.position(self._database, club_id)) < target:
                self._project(club_id, origin, target)

    def _project(self, club_id: str, origin: int, target: int) -> None:
        computed: dict[str, tuple[KeptLeague, RowChanges]] = {}
        errors: dict[str, str] = {}
        with self._database.reading() as connection:
            club = (repo := Repository(connection, club_id)).club
            bearing = Bearing.between(repo, origin, target)
            touched = outcomes.among(repo, bearing.matches)
            due = _due(repo, bearing, touched)
            bearing.afresh.update(failures_of(connection, club_id) if due else ())
            shown = _displays(repo, bearing, errors)
        for league in due:
            with set_aside(league.id, errors):
                kept, logged = self._carried_on(club_id, club, league, bearing)
                counted = _counted(club, league, touched if logged is None else logged)
                changes = kept.follow(target, bearing.matches, counted, club.adjustments_of(league))
                computed[league.id] = kept, changes
        with self._database.writing() as connection:
            LEAGUES_BOOKMARK.move(connection, club_id, origin, target)
            for league_id, (_, changes) in computed.items():
                with set_aside(league_id, errors), connection.begin_nested():
                    changes.write(connection, league_id)
            for league_id, display in shown.items():
                # Most moves change no display, but another worker may have written since this one.
                at, written = self._kept.share(("display", league_id)) or (None, None)
                if at != origin or written is not display or league_id in bearing.afresh:
                    displays.write(connection, league_id, display)
                    fair_play.make_due(connection, league_id, target)
            record_failures(connection, club_id, {*errors, *(one.id for one in due)}, errors)
        for league_id, display in shown.items():
            self._kept.keep(("display", league_id), (target, display), 0)
        for league_id, (kept, _) in computed.items():
            self._kept.keep(league_id, kept, len(kept.logged))

    def _carried_on(
        self, club_id: str, club: ClubState, league: League, bearing: Bearing
    ) -> tuple[KeptLeague, list[Logged] | None]:
        """Gives the kept league, with all its matches if another worker has written since."""
        kept = self._kept.borrow(league.id)
        with self._database.reading() as connection:
            stored = standings.revisions(connection, league.id).values()
            if kept and kept.revision in stored and league.id not in bearing.afresh:
                return kept, None
            logged = outcomes.near(Repository(connection, club_id), league)
        return KeptLeague(league.settings.scoring), logged


def _displays(
    repo: Repository, bearing: Bearing, errors: dict[str, str]
) -> dict[str, Display | None]:
    """Works out the display of each tournament that was touched. One that fails is None."""
    shown: dict[str, Display | None] = dict.fromkeys(bearing.tournaments)
    for id in shown:
        with set_aside(id, errors):
            shown[id] = displays.from_the_log(repo, repo.club.tournaments[id])
    return shown


def _counted(club: ClubState, league: League, logged: Sequence[Logged]) -> list[Logged]:
    positions = {outcome.match: position for outcome, position in logged}
    return [Logged(one, positions[one.match]) for one in Membership(club, league).counted(logged)]


def _due(repo: Repository, bearing: Bearing, touched: Sequence[Logged]) -> list[League]:
    # Most events are moves of a running match, and change no league.
    had_one = select(league_matches.c.league_id).join(schema.matches).where(one_of(bearing.matches))
    named = bearing.afresh.union(bearing.adjusted, repo.connection.scalars(had_one.distinct()))
    return [
        league
        for league in repo.club.leagues.values()
        if league.id in named or (touched and outcomes.of_league(repo.club, league, touched))
    ]
