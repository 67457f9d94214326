"""Points, ratings and tie-breaks, as a table shows them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from events.formats.tables import EdgeJson
from events.league.ratings import ELO_START
from events.league.scoring import RankBy, Scoring, System
from events.messages import Json, Message, say

Cell = Callable[[Json], str]

SETTLED_AFTER = 10
"""A rating from fewer matches is marked as provisional."""

_DIGITS_THAT_MATTER, _STRETCH, _NOTHING = 3, 20, "\N{EN DASH}"
_PLACES = {1: say("more first places"), 2: say("more second places"), 3: say("more third places")}
_TIE_BREAKS = {
    "wins": say("more wins"),
    "opponents": say("stronger opponents"),
    "buchholz": say("stronger opponents"),
    "sonneborn-berger": say("better results against strong opponents"),
}


def fitted(column: Iterable[float | None]) -> Callable[[float | None], str]:
    """Shows three digits of the largest, and more where two that differ would look the same."""
    values = {value for value in column if value is not None}
    whole_digits = len(str(int(max(map(abs, values), default=0))))
    enough = (
        decimals
        for decimals in range(max(_DIGITS_THAT_MATTER - whole_digits, 0), 2)
        if len({_rounded(value, decimals) for value in values}) == len(values)
    )
    decimals = next(enough, 2)
    return lambda value: _NOTHING if value is None else _rounded(value, decimals)


@lru_cache(maxsize=4096)
def _rounded(value: float, decimals: int) -> str:
    near = Decimal(str(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{near.normalize() + 0:f}"


def trend(values: Sequence[float], among: Sequence[float] = ()) -> str:
    """Gives the points of a small line in a box of 100 by 30, with the lowest value at the top."""
    scale = among or values
    low, span = min(scale), (max(scale) - min(scale)) or 1
    step = 96 / max(len(values) - 1, 1)
    return " ".join(
        f"{2 + index * step:.1f},{2 + 26 * (value - low) / span:.1f}"
        for index, value in enumerate(values)
    )


def on_the_page(rating: float, system: System | None) -> int:
    """Puts a rating on a scale that starts where Elo does. OpenSkill's own starts at 0."""
    return round(rating if system is System.ELO else ELO_START + _STRETCH * rating)


def rating_shown(rating: float | None, played: int, system: System | None) -> str:
    if rating is None:
        return _NOTHING
    return f"{on_the_page(rating, system)}{'?' * (played < SETTLED_AFTER)}"


def column_of(rows: Sequence[Json], key: str) -> Cell:
    fit = fitted(row[key] for row in rows)
    return lambda row: fit(row[key])


def table_columns(rows: Sequence[Json], scoring: Scoring | Json) -> dict[str, Cell]:
    """Says how to write each figure of a league's rows. The one that orders the table is first."""
    rank_by, system = (
        (scoring.rank_by, scoring.rating)
        if isinstance(scoring, Scoring)
        else (scoring["rank_by"], scoring["rating"])
    )

    def cell(key: str) -> Cell:
        if key == "rating":
            return lambda row: rating_shown(row[key], row["played"], system)
        return column_of(rows, key)

    first = "points" if rank_by is RankBy.TOTAL else str(rank_by)
    keys = (key for key in (first, "played", "points", "wins", "draws", "rating") if key in rows[0])
    return {key: cell(key) for key in keys if key != "draws" or any(row[key] for row in rows)}


def rank_of(row: Json) -> str:
    return f"{'=' * row.get('shared', 0)}{row['rank'] or _NOTHING}"


def lines_to_share(rows: Sequence[Json], columns: Mapping[str, Cell]) -> list[list[str]]:
    return [
        [
            rank_of(row),
            row["player"],
            *(write(row) for write in columns.values()),
        ]
        for row in rows
    ]


def tie_won(edge: EdgeJson | None) -> Message | None:
    """Says what broke a player's tie with the next. None if the two were not level."""
    if not edge or edge["by"] in ("points", "mean", "rating"):
        return None
    if edge["by"] == "head-to-head":
        return say("Level, but ahead when they met")
    if edge["by"] == "score":  # Where the lowest wins, the figures are negated, and would confuse.
        return say("Level, but a better total score")
    what = _TIE_BREAKS.get(edge["by"])
    if not what:
        place = edge["params"]["what"]["params"]["place"]
        what = _PLACES.get(place) or say("more finishes at number {place}", place=place)
    return say(
        "Level, but {what}: {own} against {next}", what=what, own=edge["own"], next=edge["next"]
    )
