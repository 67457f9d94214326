"""From standings, a reported result and remedies to places."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar

from events.match.game import ReportedTable, Standing, Table
from events.match.play import Result, Start
from events.match.review import Remedy
from events.match.roster import Player
from events.match.sides import Speakers

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Line:
    """One player's line of the scoreboard."""

    player: Player
    place: int | None
    score: Decimal | int | None


def share_places(keys: Mapping[T, Any]) -> dict[T, int]:
    """Ranks the lowest key first. Equal keys share the better place, and the next is skipped."""
    first: dict[Any, int] = {}
    for place, key in enumerate(sorted(keys.values()), 1):
        first.setdefault(key, place)
    return {who: first[key] for who, key in keys.items()}


def rank(
    start: Start, table: Table, result: Result | None, remedies: Sequence[Remedy] = ()
) -> list[Line]:
    """Gives the scoreboard, by place and then by seat. Partners share their side's line."""
    if not start.given_sides:
        return _rank(start.seated, table, result, remedies)
    speakers = Speakers(start.given_sides)
    result, remedies = result and speakers.in_a_result(result), [*speakers.in_remedies(remedies)]
    of_a_side = {line.player: line for line in _rank(speakers.all, table, result, remedies)}
    lines = [replace(of_a_side[speakers.of(player)], player=player) for player in start.seated]
    return sorted(
        lines, key=lambda line: (line.place or len(lines) + 1, start.side_of(line.player))
    )


def _rank(
    seated: Sequence[Player], table: Table, result: Result | None, remedies: Sequence[Remedy]
) -> list[Line]:
    standings, placed = _standings(seated, table, result)
    standings = [_adjusted(standing, remedies) for standing in standings]
    order = _order(table.lowest_wins)
    places = share_places({s.player: order(s) for s in standings if s.player in placed})
    for remedy in remedies:
        if remedy.places:
            places = share_places({p: _tier(p, remedy.places) for p in seated})
    if forfeits := {remedy.forfeit for remedy in remedies if remedy.forfeit}:
        last = len(seated) + 1
        places = share_places({p: last if p in forfeits else n for p, n in places.items()})
    if annulled(remedies):
        places = {}
    scores = {standing.player: standing.score for standing in standings}
    lines = [Line(player, places.get(player), scores[player]) for player in seated]
    return sorted(lines, key=lambda line: line.place or len(seated) + 1)


def as_reported(
    start: Start, lowest_wins: bool, result: Result, remedies: Sequence[Remedy] = ()
) -> list[Line]:
    """Gives the scoreboard that a result gives by itself, whatever the log's own would be."""
    return rank(start, ReportedTable(lowest_wins), result, remedies)


def annulled(remedies: Iterable[Remedy]) -> bool:
    return any(remedy.annul for remedy in remedies)


def _standings(
    seated: Sequence[Player], table: Table, result: Result | None
) -> tuple[list[Standing], set[Player]]:
    """Gives everyone's standing, and who gets a place."""
    if (own := table.standings()) is not None:
        return own, set(seated)
    if result is None:
        return [Standing(player, None) for player in seated], set()
    reported = [
        Standing(
            player,
            result.scores.get(player),
            tier=_tier(player, result.places) if result.places else player not in result.scores,
            by_score=not result.places,
        )
        for player in seated
    ]
    return reported, set() if result.lost else set(seated) - set(result.unplaced)


def _tier(player: Player, places: Mapping[Player, int]) -> int:
    return places.get(player) or max(places.values()) + 1


def _adjusted(standing: Standing, remedies: Iterable[Remedy]) -> Standing:
    amounts = [r.amount for r in remedies if r.adjust is standing.player and r.amount]
    if standing.score is None or not amounts:
        return standing
    return replace(standing, score=standing.score + sum(amounts))


def _order(lowest_wins: bool) -> Callable[[Standing], tuple[int, Decimal | int, int]]:
    sign = 1 if lowest_wins else -1
    return lambda s: (s.tier, sign * s.score if s.by_score and s.score else 0, s.tie_break)
