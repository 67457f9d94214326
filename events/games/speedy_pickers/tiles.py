"""Tiles and their categories."""

from typing import Any, ClassVar, Self

from events.match.values import Choice, Word
from events.refusals import Malformed, require_distinct

MOST_ON_A_SHEET = 1_000


class Category(Choice):
    FAMILY = "family", "가족"
    SPORT = "sport", "운동"
    HOBBY = "hobby", "취미"
    HISTORY = "history", "역사"


def _as_tile(word: str) -> str | None:
    category, _, name = word.partition("-")
    found = Category.called(category)
    return f"{found}-{name.strip()}" if found and name.strip() else None


class Tile(Word):
    """A tile, written as `CATEGORY-NAME`."""

    category: Category

    def __new__(cls, name: str) -> Self:
        tile = super().__new__(cls, name)
        tile.category = Category(name.partition("-")[0])
        return tile

    @classmethod
    def read(cls, raw: object) -> Self:
        word = Word.read(raw)
        if not (tile := _as_tile(word)):
            raise Malformed(
                "{tile} is not a tile. Write CATEGORY-NAME, with one of: {categories}.",
                tile=word,
                categories=list(Category),
            )
        # The English category can be longer than the Korean, and the log must read back.
        return cls(Word.read(tile))


class Spot(Word):
    """The item that a marker lies on, in any words. It equals the tile that shows that item."""

    __slots__ = ()

    @classmethod
    def read(cls, raw: object) -> Self:
        word = Word.read(raw)
        return cls(Word.read(_as_tile(word) or word))


class TileCounts(dict[str, int]):
    """How many tiles of each category."""

    schema: ClassVar[dict[str, Any]] = {
        "type": "object",
        "propertyNames": {"enum": [str(category) for category in Category]},
        "additionalProperties": {"type": "integer", "minimum": 0, "maximum": MOST_ON_A_SHEET},
    }

    @classmethod
    def read(cls, raw: object) -> Self:
        if not isinstance(raw, dict) or not all(map(Category.called, raw)):
            raise Malformed(
                "This must give a count for any of: {categories}.", categories=list(Category)
            )
        require_distinct(map(Category.called, raw), "")
        if not all(type(n) is int and 0 <= n <= MOST_ON_A_SHEET for n in raw.values()):
            raise Malformed("A count is a whole number from 0 to {most}.", most=MOST_ON_A_SHEET)
        return cls({str(Category(name)): count for name, count in raw.items()})
