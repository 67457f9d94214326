"""A league table as JSON, with the arithmetic behind each row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import inf

from events.games import game_key
from events.league.outcomes import Outcome
from events.league.ratings import histories
from events.league.scoring import RankBy, Scoring
from events.league.seasons import Adjustment, Earned, Season
from events.league.standings import Edge, RankedSeason, standings
from events.match.values import as_number, fold
from events.messages import Json, say


def write_table(
    outcomes: Sequence[Outcome], scoring: Scoring, adjustments: Iterable[Adjustment] = ()
) -> list[Json]:
    """Each row's `player` is as the outcomes name it."""
    ranks = standings(outcomes, scoring, adjustments)
    rows: list[Json] = [
        write_line(row, scoring) | {"results": write_results(row.season)} for row in ranks
    ]
    if scoring.system:
        overall = histories(outcomes, scoring.system, scoring.k)
        for row in rows:
            steps = overall.get(row["player"])
            row["rating"] = round(steps[-1].rating, 2) if steps else None
    return rows


def in_table_order(rows: Iterable[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: (row["rank"] or inf, fold(row["player"]), row["player"]))


def by_game(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    """Under the first spelling of each game."""
    games: defaultdict[str, list[Outcome]] = defaultdict(list)
    key_of = cache(game_key)
    for outcome in outcomes:
        games[key_of(outcome.game)].append(outcome)
    return {played[0].game: played for played in games.values()}


def shown(value: Fraction | Decimal | int) -> int | float:
    """To two decimals, with halves away from zero as on a calculator. For display only."""
    above, below = value.as_integer_ratio()
    cents = (200 * abs(above) + below) // (2 * below) * (-1 if above < 0 else 1)
    return cents / 100 if cents % 100 else cents // 100


def write_line(row: RankedSeason, scoring: Scoring | None = None) -> Json:
    """A row of the table, without the results behind it."""
    season = row.season
    line = {
        "rank": row.place,
        "player": season.player,
        "points": shown(season.points),
        "played": len(season.results),
        "wins": season.wins,
        "shared": row.shared,
        "above_next": row.edge and write_edge(row.edge),
        "adjustments": list(map(write_adjustment, season.adjustments)),
    }
    if scoring and scoring.rank_by is RankBy.MEAN:
        return line | {"mean": shown(season.mean_of_the_best(scoring.best))}
    return line


def write_results(season: Season) -> list[Json]:
    return list(map(_result, season.results))


def write_edge(edge: Edge) -> Json:
    own, below = shown(edge.own), shown(edge.next)
    why = say("{what}: {own} to {next}", what=edge.test.what, own=own, next=below)
    return {"by": edge.test.name, "own": own, "next": below, "message": str(why), **why.as_json()}


def write_adjustment(adjustment: Adjustment) -> Json:
    return {
        "id": adjustment.id,
        "points": as_number(adjustment.points),
        "reason": str(adjustment.reason),
        "date": adjustment.day and adjustment.day.isoformat(),
    }


def write_outcome(outcome: Outcome) -> Json:
    day = outcome.played and outcome.played.date().isoformat()
    return {"match": outcome.match, "date": day, "game": outcome.game}


def _result(earned: Earned) -> Json:
    finish, weight = earned.finish, earned.outcome.weight
    return {
        **write_outcome(earned.outcome),
        **({} if weight is None else {"weight": as_number(weight)}),
        "place": finish.place,
        "of": len(earned.outcome.finishes),
        "tied": finish.place is not None and earned.sharing > 1,
        "score": None if finish.score is None else as_number(finish.score),
        "points": shown(earned.points),
        "dropped": earned.dropped,
    }
