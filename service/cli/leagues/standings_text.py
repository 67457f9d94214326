"""A league table, as a person reads it."""

from collections.abc import Iterator, Sequence
from typing import Any

from events.formats.tables import RowJson
from service.cli.terminal import columns, printable


def readable(rows: Sequence[RowJson], explain: bool = False) -> str:
    if not rows:
        return "No match counts, so there is no table."
    keys, has_draws = (
        ("points", "mean", "played", "wins", "draws", "rating"),
        any(row["draws"] for row in rows),
    )
    figures = [key for key in keys if key in rows[0] and (has_draws or key != "draws")]
    columns_of = {key: _aligned([row.get(key) for row in rows]) for key in figures}
    head = ["Rank", "Player", *map(str.capitalize, figures), ""]
    cells = [
        [
            f"{'=' * row['shared']}{row['rank'] or '-'}",
            row["player"],
            *(columns_of[key][index] for key in figures),
            "; ".join(_remarks(row)),
        ]
        for index, row in enumerate(rows)
    ]
    lines = columns([head, *cells], left=[1, len(head) - 1])
    for row in rows if explain else ():
        lines += ["", f"{row['player']}: {row['points']} points", *_arithmetic(row)]
    return "\n".join(map(printable, lines))


def _aligned(values: Sequence[Any]) -> list[str]:
    """Writes each value with as many decimals as any of them has."""
    decimals = max(len(f"{value or 0:.2f}".rstrip("0").partition(".")[2]) for value in values)
    return ["-" if value is None else f"{value:.{decimals}f}" for value in values]


def _remarks(row: RowJson) -> Iterator[str]:
    if dropped := sum(result["dropped"] for result in row["results"]):
        yield f"{dropped} dropped"
    for adjustment in row["adjustments"]:
        yield f"{adjustment['points']:+} {adjustment['reason']}"
    if (edge := row["above_next"]) and edge["by"] not in ("points", "mean", "rating"):
        yield f"ahead on {edge['message']}"


def _arithmetic(row: RowJson) -> list[str]:
    lines = [
        [
            result["date"] or "",
            result["match"],
            f"{'=' * result['tied']}{result['place'] or 'DNF'} of {result['of']}",
            f"{result['points']:.2f}",
            "dropped" if result["dropped"] else "",
        ]
        for result in row["results"]
    ]
    lines += [
        [a["date"] or "", a["reason"], "", f"{a['points']:.2f}", ""] for a in row["adjustments"]
    ]
    return [f"  {line}" for line in columns(lines, left=[0, 1, 4])]
