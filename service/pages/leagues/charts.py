"""The geometry of a line chart. A template draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Point = tuple[float, float]

LEFT, RIGHT, TOP, BOTTOM = 38, 430, 26, 214
_LABEL_HEIGHT = 15
MOST_LINES = 10


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    points: str
    end: Point
    label_y: float


class Chart:
    def __init__(
        self, lines: Mapping[str, Sequence[Point]], last_x: float, low_is_up: bool = False
    ) -> None:
        # x runs from 1. Each line is labelled at its end, so none is told by its colour.
        lines = {label: points for label, points in list(lines.items())[:MOST_LINES] if points}
        values = [y for points in lines.values() for _, y in points] or [0]
        self._last_x = max(last_x, 2)
        self._low, self._high = min(values), max(max(values), min(values) + 1)
        self._low_is_up = low_is_up
        steps = sorted({round(self._low + (self._high - self._low) * n / 4) for n in range(5)})
        self.grid = [(value, self.y(value)) for value in steps]
        ends = {label: (self.x(p[-1][0]), self.y(p[-1][1])) for label, p in lines.items()}
        label_y = _spread({label: y for label, (_, y) in ends.items()})
        self.series = [
            Series(
                label,
                " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points),
                ends[label],
                label_y[label],
            )
            for label, points in lines.items()
        ]

    def x(self, value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value - 1) / (self._last_x - 1), 1)

    def y(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low)
        return round(TOP + (BOTTOM - TOP) * (share if self._low_is_up else 1 - share), 1)


def _spread(wanted: Mapping[str, float]) -> dict[str, float]:
    """Moves labels apart until none overlaps, and all are on the chart."""
    placed: dict[str, float] = {}
    above = -float(_LABEL_HEIGHT)
    for index, label in enumerate(sorted(wanted, key=wanted.__getitem__)):
        lowest = BOTTOM - _LABEL_HEIGHT * (len(wanted) - 1 - index)
        above = placed[label] = min(max(wanted[label], above + _LABEL_HEIGHT), lowest)
    return placed
