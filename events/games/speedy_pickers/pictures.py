"""The 160 items of a dealt match, and the cluttered pictures in which they are sought."""

from functools import lru_cache
from typing import NamedTuple

from events.games.speedy_pickers.invented_cards import TILES
from events.games.speedy_pickers.tiles import Tile
from events.match.deal import Seed

ITEMS = tuple(map(Tile, TILES))

_COLUMNS, _ROWS, _CELL, _MARGIN = 12, 14, 100, 20
WIDTH, HEIGHT = _COLUMNS * _CELL + 2 * _MARGIN, _ROWS * _CELL + 2 * _MARGIN
_CLOTH_COLUMNS, _CLOTH_ROWS = 6, 6


class Placed(NamedTuple):
    item: Tile
    x: int
    y: int
    degrees: int
    size: int


class Cloth(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def covers(self, one: Placed) -> bool:
        return 0 <= one.x - self.x < self.width and 0 <= one.y - self.y < self.height


@lru_cache(maxsize=512)
def picture(seed: Seed, number: int) -> tuple[Placed, ...]:
    # Each item lies near a cell of its own, so that none can hide another.
    cells = seed.shuffled(range(_COLUMNS * _ROWS), f"picture {number}")
    placed = []
    for item, cell in zip(ITEMS, cells, strict=False):
        across, down, turn, size = seed.lot(f"picture {number} {item}")[:4]
        row, column = divmod(cell, _COLUMNS)
        x = _MARGIN + column * _CELL + 30 + across % 41
        y = _MARGIN + row * _CELL + 30 + down % 41
        placed.append(Placed(item, x, y, turn * 5 // 8 - 80, 62 + size % 34))
    return tuple(sorted(placed, key=lambda one: -one.size))


def cloth(seed: Seed, number: int) -> Cloth:
    column = seed.between(0, _COLUMNS - _CLOTH_COLUMNS, f"cloth {number} across")
    row = seed.between(0, _ROWS - _CLOTH_ROWS, f"cloth {number} down")
    x, y = _MARGIN + column * _CELL, _MARGIN + row * _CELL
    return Cloth(x, y, _CLOTH_COLUMNS * _CELL, _CLOTH_ROWS * _CELL)
