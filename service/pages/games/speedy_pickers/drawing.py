"""Our own glyphs for the tiles. Each has its name beside it, so colour is never alone."""

from collections.abc import Mapping
from typing import Any

from events.formats import wire
from events.match.play import Part
from service.web.language import language, word

# Paths in a square of 24.
GLYPHS = {
    "family": "M3 12l9-8 9 8M6 10v10h12V10",
    "sport": "M12 4a8 8 0 1 0 .01 0zM4 12h16M12 4q-5 8 0 16",
    "hobby": "M9 17V5l10-2v12M6.5 14.5a2.5 2.5 0 1 0 .01 0zM16.5 12.5a2.5 2.5 0 1 0 .01 0z",
    "history": "M6 3h12l-12 18h12z",
}


def tile_name(tile: str) -> str:
    category, hyphen, name = tile.partition("-")
    return str(tile) if language() == "en" else f"{word(category)}{hyphen}{name}"


def face(card: Part | Mapping[str, Any]) -> Mapping[str, Any]:
    return wire.write(card) if isinstance(card, Part) else card
