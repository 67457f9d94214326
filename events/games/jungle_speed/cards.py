"""Jungle Speed's cards."""

from typing import Self

from events.match.values import Word
from events.refusals import Malformed

INWARD, OUTWARD, COLOUR = SPECIALS = ("inward", "outward", "colour")
UNREADABLE = "?"

_ALSO_KNOWN_AS = {"color": COLOUR} | {
    f"{first}{between}화살표": special
    for first, special in zip(("안쪽", "바깥", "색깔"), SPECIALS, strict=True)
    for between in (" ", "-", "")
}


class Card(Word):
    """`SHAPE-COLOUR`, a special card, or `?`. Only the first kind has a shape and a colour."""

    shape: str
    colour: str
    special: bool

    def __new__(cls, name: str) -> Self:
        card = super().__new__(cls, name)
        card.special = name in SPECIALS
        shape, hyphen, colour = name.rpartition("-")
        card.shape, card.colour = (shape, colour) if hyphen else ("", "")
        return card

    @classmethod
    def read(cls, raw: object) -> Self:
        name = Word.read(raw)
        shape, _, colour = (part.strip() for part in name.rpartition("-"))
        spaced_once = f"{shape}-{colour}" if shape else " ".join(name.split())
        if (known := _ALSO_KNOWN_AS.get(spaced_once, name)) in (*SPECIALS, UNREADABLE):
            return cls(known)
        if not (shape and colour):
            raise Malformed(
                "{card} is not a card. Write SHAPE-COLOUR, such as cross-green, "
                "or inward, outward, colour or ?.",
                card=name,
            )
        return cls(f"{shape}-{colour}")


def might_match(one: Card, other: Card) -> bool:
    return UNREADABLE in (one, other) and not (one.special or other.special)
