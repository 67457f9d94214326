"""Each league's table in both forms, its ratings, and the matches that count in it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from sqlalchemy import JSON, Column, Connection, Double, ForeignKey, String, Table, select

from events.club.state import ClubState, League
from events.formats.tables import by_game, write_outcome, write_table
from events.league.outcomes import Outcome, StandingsForm
from events.league.ratings import Histories, histories
from events.store.tables import metadata
from projections.engine.projection import Row
from projections.leagues import outcomes


def _league_key() -> Column[str]:
    return Column("league_id", ForeignKey("leagues.id"), primary_key=True)


standings = Table(
    "standings",
    metadata,
    _league_key(),
    Column("form", String, primary_key=True),
    # No row holds a name, so renaming or erasing a player changes none of them.
    Column("player_id", String, primary_key=True),
    Column("line", JSON, nullable=False),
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
    book: ClubState, league: League, played: Sequence[Outcome]
) -> Mapping[Table, list[Row]]:
    """All of one league's rows, without their `league_id`."""
    scoring, adjustments = league.settings.scoring, book.adjustments_of(league)
    system, games = scoring.rating, by_game(played)
    rated = {game: histories(games[game], system, scoring.k) for game in games} if system else {}
    # Rating is the slow part, so it is not done again where the matches are the same.
    overall = next(iter(rated.values())) if len(rated) == 1 else None
    tables = dict.fromkeys(StandingsForm, write_table(played, scoring, adjustments, overall))
    if len(official := StandingsForm.OFFICIAL.of(played)) < len(played):
        tables[StandingsForm.OFFICIAL] = write_table(official, scoring, adjustments)
    return {
        standings: [_standing(form, line) for form, table in tables.items() for line in table],
        ratings: [row for game, by_player in rated.items() for row in _ratings(game, by_player)],
        league_matches: [{"match_id": outcome.match} for outcome in played],
    }


def _standing(form: StandingsForm, line: Row) -> Row:
    brief = {key: value for key, value in line.items() if key != "results"}
    return {
        "form": str(form),
        "player_id": line["player"],
        "line": brief,
        "results": line["results"],
    }


def _ratings(game: str, by_player: Histories) -> Iterator[Row]:
    for player, steps in by_player.items():
        history = [write_outcome(s.outcome) | {"rating": round(s.rating, 2)} for s in steps]
        yield {
            "game": game,
            "player_id": player,
            "rating": history[-1]["rating"],
            "history": history,
        }


def read(
    connection: Connection, league_id: str, form: StandingsForm, brief: bool = False
) -> list[Row]:
    """Each row's `player` is an id."""
    columns = [standings.c.line] if brief else [standings.c.line, standings.c.results]
    query = select(*columns).where(
        standings.c.league_id == league_id, standings.c.form == str(form)
    )
    return [
        row.line if brief else row.line | {"results": row.results}
        for row in connection.execute(query.order_by(standings.c.player_id))
    ]


def read_ratings(connection: Connection, league_id: str) -> list[Row]:
    query = select(ratings).where(ratings.c.league_id == league_id)
    query = query.order_by(ratings.c.game, ratings.c.rating.desc(), ratings.c.player_id)
    return [row._asdict() for row in connection.execute(query)]


def on_the_day(
    connection: Connection,
    book: ClubState,
    club_id: str,
    league: League,
    form: StandingsForm,
    day: date,
) -> list[Row]:
    """By today's settings and rulings, with only the matches and adjustments up to that day."""
    played = outcomes.of_league(book, league, outcomes.finished(connection, book, club_id), day)
    adjustments = book.adjustments_of(league, day)
    return write_table(form.of(played), league.settings.scoring, adjustments)
