"""Our own figures for the cards. Each has its name beside it, so colour is never alone."""

from typing import Any
from zlib import crc32

from events.games.jungle_speed.cards import SPECIALS, Card
from service.http.language import word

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
