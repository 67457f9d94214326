"""The events that end a season, and that add seasons and tournaments up to a circuit."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from events.league.standings import RankedSeason
from events.match.play import Part
from events.match.values import Score


class FinalRow(Part):
    player: str
    rank: int | None = None
    """None for someone who played too little."""


class SeasonEnded(Part, tag="season_end"):
    """Fixes a league's matches, which then take no more events."""

    league: str
    day: date
    matches: tuple[str, ...]
    table: tuple[FinalRow, ...]
    rules: int = 2


class SeasonReopened(Part, tag="season_reopening"):
    league: str


class Stage(Part):
    league: str
    """A tournament or a season."""
    weight: Score = Score(Decimal(1))


class CircuitSet(Part, tag="circuit"):
    """Makes a league a circuit, or replaces its stages."""

    league: str
    stages: tuple[Stage, ...]


SeasonEvent = SeasonEnded | SeasonReopened | CircuitSet


def final_rows(rows: Iterable[RankedSeason]) -> tuple[FinalRow, ...]:
    ordered = sorted(rows, key=lambda row: (row.rank, row.season.player))
    return tuple(FinalRow(player=row.season.player, rank=row.place) for row in ordered)
