"""Points as a table shows them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from events.league.scoring import RankBy, Scoring
from events.messages import Json

_DIGITS_THAT_MATTER = 3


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
    return lambda value: "\N{EN DASH}" if value is None else _rounded(value, decimals)


@lru_cache(maxsize=4096)
def _rounded(value: float, decimals: int) -> str:
    near = Decimal(str(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{near.normalize() + 0:f}"


def trend(values: list[float]) -> str:
    """Gives the points of a small line, in a box of 100 by 30."""
    low, span = min(values), (max(values) - min(values)) or 1
    step = 96 / max(len(values) - 1, 1)
    return " ".join(
        f"{2 + index * step:.1f},{28 - 26 * (value - low) / span:.1f}"
        for index, value in enumerate(values)
    )


def table_columns(
    rows: Sequence[Json], scoring: Scoring
) -> dict[str, Callable[[float | None], str]]:
    """Says how to write each figure of a league's rows. The one that orders the table is first."""
    first = "points" if scoring.rank_by is RankBy.TOTAL else str(scoring.rank_by)
    keys = (key for key in (first, "played", "points", "wins", "draws", "rating") if key in rows[0])
    shown = (key for key in keys if key != "draws" or any(row[key] for row in rows))
    return {key: fitted(row[key] for row in rows) for key in shown}


def lines_to_share(
    rows: Sequence[Json], columns: Mapping[str, Callable[[float | None], str]]
) -> list[list[str]]:
    return [
        [
            f"{'=' * row.get('shared', 0)}{row['rank'] or '-'}",
            row["player"],
            *(write(row[key]) for key, write in columns.items()),
        ]
        for row in rows
    ]
