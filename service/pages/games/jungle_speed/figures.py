"""Our own 18 shapes for dealt matches, as paths in a square of 24.

The three of a family are easy to confuse. None becomes another when it is turned, so they can be
read from every side of a tablet.
"""

from collections.abc import Iterable
from math import cos, sin, tau

from events.games.jungle_speed.deal import SHAPES

Point = tuple[float, float]


def _at(radius: float, turn: float) -> Point:
    return 12 + radius * sin(turn * tau), 12 - radius * cos(turn * tau)


def _xy(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def _outline(points: Iterable[Point]) -> str:
    return f"M{'L'.join(map(_xy, points))}z"


def _ring(radius: float, centre: Point = (12, 12)) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"M{_xy((centre[0] - radius, centre[1]))}{half} {2 * radius} 0{half} {-2 * radius} 0"


def _box(half: float, centre: Point = (12, 12)) -> str:
    x, y = centre
    return f"M{_xy((x - half, y - half))}h{2 * half}v{2 * half}h{-2 * half}z"


def _orbit(corners: int) -> str:
    return _ring(10.5) + _outline(_at(7.2, (n + 0.5) / corners) for n in range(corners))


def _compass(round_ends: int) -> str:
    ends = [_at(8.3, turn) for turn in (0, 0.5, 0.25, 0.75)]
    arms = "".join(f"M12 12L{_xy(_at(5.8, n / 4))}" for n in range(4))
    return arms + "".join(
        _ring(2.6, end) if n < round_ends else _box(2.4, end) for n, end in enumerate(ends)
    )


def _whirl(blades: int, clockwise: bool) -> str:
    tips = (_xy(_at(10.5, n / blades)) for n in range(blades))
    return _ring(1) + "".join(f"M12 12A6 6 0 0 {clockwise:d} {tip}" for tip in tips)


def _burst(points: int) -> str:
    return _outline(_at(5.6 if n % 2 else 10.8, n / points / 2) for n in range(2 * points))


def _bubbles(count: int, core: bool) -> str:
    return "".join(_ring(3.1, _at(7.6, n / count)) for n in range(count)) + _ring(2.2) * core


def _frame(corner: str) -> str:
    # `corner` is drawn across each corner, from one side to the next.
    sides = (
        (2, 9, 9, 9, 9, 2),
        (15, 2, 15, 9, 22, 9),
        (22, 15, 15, 15, 15, 22),
        (9, 22, 9, 15, 2, 15),
    )
    return _box(10) + "".join(corner.format(*points) for points in sides)


_PATHS = (
    *(_orbit(corners) for corners in (4, 5, 6)),
    *(_compass(round_ends) for round_ends in (4, 2, 0)),
    *(_whirl(5, True), _whirl(5, False), _whirl(6, True)),
    *(_burst(points) for points in (6, 7, 8)),
    *(_bubbles(5, True), _bubbles(6, True), _bubbles(6, False)),
    *map(_frame, ("M{0} {1}L{2} {3}L{4} {5}", "M{0} {1}Q{2} {3} {4} {5}", "M{0} {1}L{4} {5}")),
)
FIGURES = dict(zip(SHAPES, _PATHS, strict=True))
