"""A league table as JSON, with the arithmetic behind each row."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import inf
from typing import Annotated, Any, NotRequired, TypedDict, TypeVar

from events.games import game_key
from events.league.outcomes import Outcome
from events.league.ratings import histories
from events.league.scoring import RankBy, Scoring
from events.league.seasons import Adjustment, Earned, Season
from events.league.standings import Edge, RankedSeason, standings
from events.match.values import as_number, fold
from events.messages import WordedJson, about, say


class EdgeJson(WordedJson):
    """What put a rank above the next."""

    by: str
    own: float
    next: float


class PointsGivenJson(TypedDict):
    id: str | None
    points: float
    reason: str
    date: str | None


class OfAMatchJson(TypedDict):
    match: str
    date: str | None
    game: str


class PointsEarnedJson(OfAMatchJson):
    place: int | None
    of: Annotated[int, about("How many players or sides there were")]
    tied: bool
    draw: bool
    unopposed: Annotated[bool, about("A bye, or a walkover")]
    score: float | None
    points: float
    dropped: bool
    weight: NotRequired[float]


class RatingStepJson(OfAMatchJson):
    rating: float


class RowJson(TypedDict):
    rank: Annotated[int | None, about("null below `min_played`, or beyond `active_days`")]
    player: str
    points: float
    played: int
    wins: int
    draws: int
    shared: bool
    above_next: EdgeJson | None
    adjustments: list[PointsGivenJson]
    mean: NotRequired[float]
    results: NotRequired[list[PointsEarnedJson]]
    rating: NotRequired[float | None]
    qualifying_rank: NotRequired[Annotated[int | None, about("Before the final")]]


class StandingJson(RowJson):
    player_id: str
    told_apart: Annotated[str, about("The name, with a number for a namesake")]


AnyRow = TypeVar("AnyRow", bound=RowJson)


def write_table(
    outcomes: Sequence[Outcome], scoring: Scoring, adjustments: Iterable[Adjustment] = ()
) -> list[RowJson]:
    ranks = standings(outcomes, scoring, adjustments)
    rows: list[RowJson] = [
        {**write_line(row, scoring), "results": write_results(row.season)} for row in ranks
    ]
    if scoring.system:
        overall = histories(outcomes, scoring.system, scoring.k)
        for row in rows:
            steps = overall.get(row["player"])
            row["rating"] = round(steps[-1].rating, 2) if steps else None
    return rows


def in_table_order(rows: Iterable[AnyRow]) -> list[AnyRow]:
    return sorted(rows, key=lambda row: (row["rank"] or inf, fold(row["player"]), row["player"]))


def with_names(
    rows: Iterable[RowJson], names: Mapping[str, str], told_apart: Mapping[str, str]
) -> list[StandingJson]:
    """Names the players of rows that have only their ids, and puts the rows in order."""
    return in_table_order(
        StandingJson({**row, "player": names[id], "player_id": id, "told_apart": told_apart[id]})
        for row in rows
        if (id := row["player"])
    )


def as_people_read_it(rows: Iterable[Mapping[str, Any]]) -> list[Any]:
    """Gives each namesake their number. A table from a file has none to give."""
    return [{**row, "player": row.get("told_apart", row["player"])} for row in rows]


def by_game(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    """Groups outcomes under the first spelling of each game."""
    games: defaultdict[str, list[Outcome]] = defaultdict(list)
    key_of = cache(game_key)
    for outcome in outcomes:
        games[key_of(outcome.game)].append(outcome)
    return {played[0].game: played for played in games.values()}


def shown(value: Fraction | Decimal | int) -> int | float:
    """Rounds for display to two decimals, with halves away from zero as on a calculator."""
    above, below = value.as_integer_ratio()
    cents = (200 * abs(above) + below) // (2 * below) * (-1 if above < 0 else 1)
    return cents / 100 if cents % 100 else cents // 100


def write_line(row: RankedSeason, scoring: Scoring | None = None) -> RowJson:
    """Writes a row of the table, without the results behind it."""
    season = row.season
    line: RowJson = {
        "rank": row.place,
        "player": season.player,
        "points": shown(season.points),
        "played": len(season.results),
        "wins": season.wins,
        "draws": season.draws,
        "shared": row.shared,
        "above_next": write_edge(row.edge) if row.edge else None,
        "adjustments": list(map(write_adjustment, season.adjustments)),
    }
    if scoring and scoring.rank_by is RankBy.MEAN:
        line["mean"] = shown(season.mean_of_the_best(scoring.best))
    return line


def write_results(season: Season) -> list[PointsEarnedJson]:
    return list(map(_result, season.results))


def write_edge(edge: Edge) -> EdgeJson:
    own, below = shown(edge.own), shown(edge.next)
    why = say("{what}: {own} to {next}", what=edge.test.what, own=own, next=below)
    return {"by": edge.test.name, "own": own, "next": below, **why.worded()}


def write_adjustment(adjustment: Adjustment) -> PointsGivenJson:
    return {
        "id": adjustment.id,
        "points": as_number(adjustment.points),
        "reason": str(adjustment.reason),
        "date": adjustment.day.isoformat() if adjustment.day else None,
    }


def write_outcome(outcome: Outcome) -> OfAMatchJson:
    day = outcome.played.date().isoformat() if outcome.played else None
    return {"match": outcome.match, "date": day, "game": outcome.game}


def _result(earned: Earned) -> PointsEarnedJson:
    finish, weight = earned.finish, earned.outcome.weight
    return {
        **write_outcome(earned.outcome),
        **({} if weight is None else {"weight": as_number(weight)}),  # type: ignore[typeddict-item]
        "place": finish.place,
        "of": earned.of,
        "tied": finish.place is not None and earned.sharing > 1,
        "draw": earned.is_a_draw,
        "unopposed": earned.outcome.unopposed,
        "score": None if finish.score is None else as_number(finish.score),
        "points": shown(earned.points),
        "dropped": earned.dropped,
    }
