"""Our own glyphs for cards and tiles. Each has its name beside it, so colour is never alone."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

import segno
from markupsafe import Markup

from events.formats import wire
from events.games.jungle_speed.cards import SPECIALS, Card
from events.match.play import Part
from service.language import language, word

# Paths in a square of 24.
GLYPHS = {
    "cross": "M12 3v18M3 12h18",
    "ring": "M12 4a8 8 0 1 0 .01 0z",
    "star": "M12 3l2.7 6.2 6.6.6-5 4.4 1.5 6.6L12 17.3l-5.8 3.5 1.5-6.6-5-4.4 6.6-.6z",
    "square": "M5 5h14v14H5z",
    "wave": "M2 12q5-12 10 0t10 0",
    "knot": "M4 5l16 14V5L4 19z",
    "inward": "M3 3l6 6m0-4v4H5M21 3l-6 6m0-4v4h4M3 21l6-6m0 4v-4H5M21 21l-6-6m0 4v-4h4",
    "outward": "M10 10L3 3m0 4V3h4M14 10l7-7m0 4V3h-4M10 14l-7 7m0-4v4h4M14 14l7 7m0-4v4h-4",
    "colour": "M12 3a4 4 0 1 0 .01 0zM7 12a4 4 0 1 0 .01 0zM17 12a4 4 0 1 0 .01 0z",
    "?": "M8 9a4 4 0 1 1 6 3.5q-2 1-2 3M12 20v.1",
    "totem": "M8 2h8l-2 7 2 3-2 3 2 7H8l2-7-2-3 2-3z",
    "family": "M3 12l9-8 9 8M6 10v10h12V10",
    "sport": "M12 4a8 8 0 1 0 .01 0zM4 12h16M12 4q-5 8 0 16",
    "hobby": "M9 17V5l10-2v12M6.5 14.5a2.5 2.5 0 1 0 .01 0zM16.5 12.5a2.5 2.5 0 1 0 .01 0z",
    "history": "M6 3h12l-12 18h12z",
}
_FIGURES = ("cross", "ring", "star", "square", "wave", "knot")
_COLOURS = {
    "green": ("green", "초록", "녹색"),
    "orange": ("orange", "주황"),
    "purple": ("purple", "violet", "보라"),
    "yellow": ("yellow", "노랑", "노란"),
    "red": ("red", "빨강", "빨간"),
    "blue": ("blue", "파랑", "파란"),
}


def card_look(card: Card) -> dict[str, Any]:
    """Shapes have whatever names a club likes, so an unknown name picks its figure by a hash."""
    if not card.shape:
        return {"path": GLYPHS[card], "ink": "plain", "twice": False}
    hashed = crc32(card.shape.encode())
    named = next((figure for figure in _FIGURES if figure in card.shape), None)
    ink = next((ink for ink, names in _COLOURS.items() if card.colour.startswith(names)), "plain")
    thin = "thin" in card.shape if named else hashed // 6 % 3 == 1
    twice = "double" in card.shape if named else hashed // 6 % 3 == 2
    path = GLYPHS[named or _FIGURES[hashed % 6]]
    return {"path": path, "ink": f"{ink} thin" if thin or twice else ink, "twice": twice}


def card_name(card: str) -> str:
    return word(card) if card in SPECIALS else str(card)


def tile_name(tile: str) -> str:
    category, hyphen, name = tile.partition("-")
    return str(tile) if language() == "en" else f"{word(category)}{hyphen}{name}"


def face(card: Part | Mapping[str, Any]) -> Mapping[str, Any]:
    return wire.write(card) if isinstance(card, Part) else card


def qr_code(address: str, title: str) -> Markup:
    code = segno.make(address, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))
