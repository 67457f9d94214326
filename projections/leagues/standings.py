"""Each league's table in both forms, its ratings, and the matches that count in it."""

from collections.abc import Mapping, Sequence
from datetime import date
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Double,
    ForeignKey,
    String,
    Table,
    func,
    select,
)

from events.club.state import ClubState, League
from events.formats.tables import PointsEarnedJson, RowJson, by_game, write_outcome, write_table
from events.league.outcomes import Outcome, StandingsForm
from events.league.ratings import Step, histories
from events.league.running_table import days_to_show
from events.league.standings import places_in
from events.league.standings import standings as table_of
from events.store.repository import Repository
from events.store.schema import metadata
from projections.engine.projection import Row
from projections.leagues import outcomes

_USUAL = StandingsForm.PROVISIONAL


def _league_key() -> Column[str]:
    return Column("league_id", ForeignKey("leagues.id"), primary_key=True)


# No row holds a name, so renaming or erasing a player changes none of them. There are rows for the
# official form only while it differs from the provisional one.
league_tables = Table(
    "league_tables",
    metadata,
    _league_key(),
    Column("form", String, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("ranks", JSON, nullable=False),
    Column("lines", JSON, nullable=False),
)

standings = Table(
    "standings",
    metadata,
    _league_key(),
    Column("form", String, primary_key=True),
    Column("player_id", String, primary_key=True),
    Column("results", JSON, nullable=False),
)

ratings = Table(
    "ratings",
    metadata,
    _league_key(),
    Column("game", String, primary_key=True),
    Column("player_id", String, primary_key=True),
    Column("rating", Double, nullable=False),
    Column("history", JSON, nullable=False),
)

league_matches = Table(
    "league_matches",
    metadata,
    _league_key(),
    Column("match_id", ForeignKey("matches.id"), primary_key=True, index=True),
)


def rows_of(
    club: ClubState, league: League, played: Sequence[Outcome]
) -> Mapping[Table, list[Row]]:
    """Works out all of one league's rows afresh, without their `league_id` and `revision`."""
    scoring, games = league.settings.scoring, by_game(played)
    system = scoring.system
    rated = {game: histories(games[game], system, scoring.k) for game in games} if system else {}
    forms = [form for form in StandingsForm if len(form.of(played)) < len(played)]
    rows: dict[Table, list[Row]] = {league_tables: [], standings: []}
    for form in (StandingsForm.PROVISIONAL, *forms):
        table = write_table(own := form.of(played), scoring, club.adjustments_of(league))
        table.sort(key=itemgetter("player"))
        key, ranks = {"form": str(form)}, ranks_on(club, league, own, days_to_show(own))
        rows[standings] += (
            key | {"player_id": line["player"], "results": line.pop("results")} for line in table
        )
        rows[league_tables].append({**key, "lines": table, "ranks": rank_history(ranks)})
    return rows | {
        ratings: [rating_row(game, *one) for game in rated for one in rated[game].items()],
        league_matches: [{"match_id": outcome.match} for outcome in played],
    }


def ranks_on(
    club: ClubState, league: League, played: Sequence[Outcome], days: Sequence[date]
) -> dict[date, dict[str, int]]:
    def ranks(day: date) -> dict[str, int]:
        so_far = (one for one in played if not one.played or one.played.date() <= day)
        return places_in(
            table_of(so_far, league.settings.scoring, club.adjustments_of(league, day))
        )

    return {day: ranks(day) for day in days}


def rank_history(ranks: Mapping[date, Mapping[str, int]]) -> Row:
    return {day.isoformat(): by_player for day, by_player in ranks.items()}


def rating_row(game: str, player: str, steps: Sequence[Step]) -> Row:
    history: list[Row] = [{**write_outcome(s.outcome), "rating": round(s.rating, 2)} for s in steps]
    latest = history[-1]["rating"] + 0.0  # SQLite would store -0.0 as 0.0, and `check` compares.
    return {"game": game, "player_id": player, "rating": latest, "history": history}


def revisions(connection: Connection, league_id: str) -> dict[str, int]:
    """Gives the position in the log at which each stored form's rows were last written."""
    query = select(league_tables.c.form, league_tables.c.revision).filter_by(league_id=league_id)
    return dict(connection.execute(query).all())


def _of(table: Table, league_id: str, form: StandingsForm) -> tuple[ColumnElement[bool], ...]:
    stored = league_tables.alias()
    own = select(stored.c.form).filter_by(league_id=league_id, form=str(form)).scalar_subquery()
    return table.c.league_id == league_id, table.c.form == func.coalesce(own, str(_USUAL))


def read(
    connection: Connection, league_id: str, form: StandingsForm, brief: bool = False
) -> list[RowJson]:
    """Reads a table with ids for players. Only in a snapshot are its results of one revision."""
    query = select(league_tables.c.lines).where(*_of(league_tables, league_id, form))
    lines: list[RowJson] = connection.scalar(query) or []
    if brief:
        return lines
    results = read_results(connection, league_id, form)
    return [{**line, "results": results.get(line["player"], [])} for line in lines]


def read_results(
    connection: Connection, league_id: str, form: StandingsForm, player_id: str | None = None
) -> dict[str, list[PointsEarnedJson]]:
    query = select(*standings.c["player_id", "results"]).where(*_of(standings, league_id, form))
    return dict(connection.execute(_only(query, player_id)).all())


def read_ranks(
    connection: Connection, league_id: str, form: StandingsForm
) -> dict[date, dict[str, int]]:
    query = select(league_tables.c.ranks).where(*_of(league_tables, league_id, form))
    return {date.fromisoformat(day): by for day, by in (connection.scalar(query) or {}).items()}


def read_ratings(connection: Connection, league_id: str, player_id: str | None) -> Sequence[Any]:
    query = select(*ratings.c["game", "player_id", "history"]).filter_by(league_id=league_id)
    query = query.order_by(ratings.c.game, ratings.c.rating.desc(), ratings.c.player_id)
    return connection.execute(_only(query, player_id)).all()


def counting(connection: Connection, league_id: str, match_ids: Sequence[str]) -> set[str]:
    """Picks those of the matches that count in the league."""
    own = select(league_matches.c.match_id).filter_by(league_id=league_id)
    return set(connection.scalars(own.where(league_matches.c.match_id.in_(match_ids))))


def _only(query: Any, player_id: str | None) -> Any:
    return query.filter_by(player_id=player_id) if player_id else query


def on_the_day(
    repo: Repository,
    league: League,
    form: StandingsForm,
    day: date,
) -> list[RowJson]:
    """Ranks the matches and adjustments up to that day, by today's settings and rulings."""
    played = outcomes.counted_in(repo, league, day)
    adjustments = repo.club.adjustments_of(league, day)
    return write_table(form.of(played), league.settings.scoring, adjustments)
