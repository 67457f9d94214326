"""Our own glyphs for the tiles. Each has its name beside it, so colour is never alone."""

import re
from collections.abc import Mapping
from typing import Any

from events.formats import wire
from events.games.speedy_pickers.deal import INVENTED
from events.games.speedy_pickers.invented_cards import COLLECTORS
from events.games.speedy_pickers.pictures import ITEMS
from events.match.play import Part
from service.web.language import language, word

_GIVEN_ID = re.compile(rf"{INVENTED}.*|[aco]\d+")
"""Tablelog gave such an id, so it is on no card."""

# Paths in a square of 24.
GLYPHS = {
    "family": "M3 12l9-8 9 8M6 10v10h12V10",
    "sport": "M12 4a8 8 0 1 0 .01 0zM4 12h16M12 4q-5 8 0 16",
    "hobby": "M9 17V5l10-2v12M6.5 14.5a2.5 2.5 0 1 0 .01 0zM16.5 12.5a2.5 2.5 0 1 0 .01 0z",
    "history": "M6 3h12l-12 18h12z",
}
MAGNIFIER = "M10 3a7 7 0 1 0 .01 0zM10 6a4 4 0 1 1-.01 0zM14 16l2-2 6 6-2 2z"


def tile_name(tile: str) -> str:
    category, hyphen, name = tile.partition("-")
    if tile in ITEMS:
        return name
    return str(tile) if language() == "en" else f"{word(category)}{hyphen}{name}"


def face(card: Part | Mapping[str, Any]) -> Mapping[str, Any]:
    return wire.write(card) if isinstance(card, Part) else card


def marking(card: Mapping[str, Any]) -> str | None:
    """Gives the id with which a club has marked the card, if it has."""
    return None if _GIVEN_ID.fullmatch(card["id"]) else str(card["id"])


def collector_name(name: str) -> str:
    # A log keeps a name in lower case. Only the invented collectors have a name in each language.
    return word(name) if name in COLLECTORS else re.sub(r"(?<!\S)\w", lambda c: c[0].upper(), name)


def card_name(card: Part | Mapping[str, Any]) -> str:
    """Names a card by what is printed on it, such as `Collector · Otter · Sport · $25`."""
    own = face(card)
    bonus = own.get("bonus", {})
    collector = collector_of(own)
    words = [
        own["kind"],
        own.get("power"),
        bonus.get("kind") if bonus.get("kind") != "collector" else None,
    ]
    words += [bonus.get("category"), *bonus.get("categories", ())]
    parts = [*map(word, filter(None, words)), collector and collector_name(collector)]
    needs = " + ".join(map(word, own.get("needs", ())))
    return " · ".join(filter(None, [*parts, needs, f"${own['pays']}", marking(own)]))


def collector_of(card: Mapping[str, Any]) -> str | None:
    """Gives the collector whose card it is, or whose cards its bonus counts."""
    name: str | None = card.get("collector") or card.get("bonus", {}).get("collector")
    return name
