"""A league that a worker keeps in memory, so that one more result changes only a few rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from sqlalchemy import Connection, Table, bindparam, delete

from events.formats.tables import RowJson, by_game, write_line, write_results
from events.league.outcomes import Outcome, StandingsForm
from events.league.ratings import Ratings
from events.league.running_table import RunningTable
from events.league.scoring import Scoring
from events.league.seasons import Adjustment
from events.store.driver import insert_all
from projections.engine.projection import Row
from projections.leagues.outcomes import Logged
from projections.leagues.standings import (
    league_matches,
    league_tables,
    rank_history,
    rating_row,
    ratings,
    standings,
)


@dataclass(slots=True)
class RowChanges:
    """The keys of the rows that go and the rows that come, by table and without `league_id`."""

    afresh: bool
    gone: dict[Table, list[Row]] = field(default_factory=dict)
    new: dict[Table, list[Row]] = field(default_factory=dict)

    def replace(self, table: Table, keys: Iterable[Row], rows: Iterable[Row]) -> None:
        self.gone.setdefault(table, []).extend(() if self.afresh else keys)
        self.new.setdefault(table, []).extend(rows)

    def write(self, connection: Connection, league_id: str) -> None:
        for table in (league_tables, standings, ratings, league_matches):
            own = delete(table).where(table.c.league_id == league_id)
            if self.afresh:
                connection.execute(own)
            elif keys := self.gone.get(table):
                connection.execute(own.filter_by(**{key: bindparam(key) for key in keys[0]}), keys)
            rows = self.new.get(table, ())
            insert_all(connection, table, (row | {"league_id": league_id} for row in rows))


class KeptLeague:
    """A league as its stored rows have it, for as long as their revision is its own."""

    def __init__(self, scoring: Scoring) -> None:
        self.revision: int | None = None
        self.logged: dict[str, Logged] = {}
        self._scoring = scoring
        self._tables = {form: RunningTable(scoring) for form in StandingsForm}
        self._overall: dict[StandingsForm, Ratings] = {}
        self._by_game: dict[str, Ratings] = {}

    def follow(
        self,
        revision: int,
        looked_at: Collection[str],
        counted: Iterable[Logged],
        adjustments: Sequence[Adjustment],
    ) -> RowChanges:
        """Takes in the matches that were `looked_at`. Only the `counted` are in the league."""
        changes = RowChanges(afresh=self.revision is None)
        self.revision = revision
        self._take(looked_at, {one.outcome.match: one for one in counted}, changes)
        recorded = [one.outcome for one in sorted(self.logged.values(), key=attrgetter("position"))]
        played = sorted(recorded, key=attrgetter("played"))
        self._rate(by_game(recorded) if self._scoring.system else {}, changes)
        self._rank(StandingsForm.PROVISIONAL, played, adjustments, changes)
        if len(official := StandingsForm.OFFICIAL.of(played)) < len(played):
            self._rank(StandingsForm.OFFICIAL, official, adjustments, changes)
        else:
            self._drop(StandingsForm.OFFICIAL, changes)
        return changes

    def _rank(
        self,
        form: StandingsForm,
        played: Sequence[Outcome],
        adjustments: Sequence[Adjustment],
        changes: RowChanges,
    ) -> None:
        table, key = self._tables[form], {"form": str(form)}
        changed = table.follow(played, adjustments)
        whole = {"lines": list(self._lines(form, played)), "ranks": rank_history(table.ranks)}
        changes.replace(league_tables, [key], [{**key, **whole, "revision": self.revision}])
        seasons = filter(None, map(table.seasons.get, changed))
        changes.replace(
            standings,
            (key | {"player_id": player} for player in changed),
            ({**key, "player_id": one.player, "results": write_results(one)} for one in seasons),
        )

    def _drop(self, form: StandingsForm, changes: RowChanges) -> None:
        changes.replace(league_tables, [{"form": str(form)}], [])
        keys = ({"form": str(form), "player_id": player} for player in self._tables[form].seasons)
        changes.replace(standings, keys, [])
        self._tables[form] = RunningTable(self._scoring)
        self._overall.pop(form, None)

    def _take(
        self, looked_at: Collection[str], counted: Mapping[str, Logged], changes: RowChanges
    ) -> None:
        left = [id for id in looked_at if id in self.logged and id not in counted]
        for id in left:
            del self.logged[id]
        joined = [id for id in counted if id not in self.logged]
        self.logged |= {id: one for id, one in counted.items() if self.logged.get(id) != one}
        changes.replace(
            league_matches, ({"match_id": id} for id in left), ({"match_id": id} for id in joined)
        )

    def _rate(self, games: Mapping[str, Sequence[Outcome]], changes: RowChanges) -> None:
        for game in self._by_game | dict(games):
            rated = self._by_game.pop(game, None) or self._new_ratings()
            changed = rated.follow(sorted(games.get(game, ()), key=attrgetter("played")))
            changes.replace(
                ratings,
                ({"game": game, "player_id": player} for player in changed),
                (rating_row(game, p, rated.steps[p]) for p in changed if p in rated.steps),
            )
            self._by_game |= {game: rated} if game in games else {}

    def _new_ratings(self) -> Ratings:
        assert self._scoring.system
        return Ratings(self._scoring.system, self._scoring.k)

    def _lines(self, form: StandingsForm, played: Sequence[Outcome]) -> Iterator[RowJson]:
        rows = sorted(self._tables[form].rows, key=attrgetter("season.player"))
        lines = (write_line(row, self._scoring) for row in rows)
        if not self._scoring.system:
            return lines
        if form is StandingsForm.PROVISIONAL and len(self._by_game) == 1:
            [overall] = self._by_game.values()
        else:
            overall = self._overall[form] = self._overall.get(form) or self._new_ratings()
            overall.follow(played)
        latest = {player: round(steps[-1].rating, 2) for player, steps in overall.steps.items()}
        return ({**line, "rating": latest.get(line["player"])} for line in lines)
