"""An invented Speedy Pickers set. The real card list is not published, and this is not it.

Dealt matches are checked against these cards, so they never change.
"""

from itertools import combinations, cycle
from typing import Any

Face = dict[str, Any]

CATEGORIES = ("family", "sport", "hobby", "history")
COLLECTORS = ("magpie", "otter", "badger", "heron")
POWERS = ("reserve", "cloth", "focus", "swap", "double", "upside-down", "stand")

# Each is one code point of Unicode 11 or earlier, which phones of 2018 can draw.
_EMOJI = {
    "family": "🍼🧸🎂🎁🎈🏠🚗🛁🚽🚪🔑💡📺📞⏰🧹🧺🧻🧼🧦👕👖👗👓👜🌂🍳🍞🍎🍌🥕🥛🍚🍪🐶🐱🐹🌷💍🛒",
    "sport": "⚽⚾🏀🏐🏈🏉🎾🎳🏏🏑🏒🏓🏸🥊🥋🥅⛳🎣🎽🎿🛷🥌🎯🎱🏆🏅🥇🚲🛹🛶⛵🏁👟🧢🥏🥍🥎🏊🏄🏇",
    "hobby": "🎨🎭🎬🎤🎧🎷🎸🎹🎺🎻🥁📷🎥📻🎮🎲🧩🎴🀄🃏📚📝🧵🧶🔭🔬🧪💻📀⛺🌵🌻🐠🦜🦋🎪🎡🎠🚀🤖",
    "history": "👑🏰🏯🗿🗽🗼⛪🕌🕋🏺📜🏹⚓🧭⌛🔔🏮🎎🎏👘🎩🚂🐎🐪🐘🦕🦖🐉🦴💀🔱💎💰🔮📯📿🔨🌋⛲👺",
}
TILES = [f"{category}-{item}" for category, items in _EMOJI.items() for item in items]

_SINGLES = [[category] for category in CATEGORIES]
_PAIRS = [list(pair) for pair in combinations(CATEGORIES, 2)]
_TRIPLES = [list(triple) for triple in combinations(CATEGORIES, 3)]

DEALS: list[Face] = [
    {"id": f"c{n}", "kind": "collector", "collector": name, "needs": needs, "pays": 25 * len(needs)}
    for n, name, needs in zip(range(1, 49), cycle(COLLECTORS), cycle(_SINGLES + _PAIRS + _TRIPLES))
] + [
    {"id": f"o{n}", "kind": "online", "collector": name, "needs": needs, "pays": 10, "power": power}
    for n, name, needs, power in zip(
        range(1, 29), cycle(COLLECTORS[:3]), cycle(_SINGLES), cycle(POWERS)
    )
]

_BONUSES: list[Face] = [
    *[{"kind": "all"}, {"kind": "online"}] * 3,
    *({"kind": "collector", "collector": name, "amount": 20} for name in COLLECTORS),
    {"kind": "collector", "collector": COLLECTORS[0], "amount": 40},
    *({"kind": "online-collector", "collector": name} for name in COLLECTORS[:3]),
    *({"kind": "pair", "categories": pair} for pair in _PAIRS),
    *({"kind": "single", "category": category} for category in CATEGORIES),
]

AUCTIONS: list[Face] = [
    {"id": f"a{n}", "kind": "auction", "pays": 40 + 10 * (n % 3), "bonus": bonus}
    for n, bonus in enumerate(_BONUSES, 1)
]
