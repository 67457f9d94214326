"""What the screens show of a dealt table of Speedy Pickers."""

import msgspec

from events.games.speedy_pickers import pictures
from events.games.speedy_pickers.cards import Power
from events.games.speedy_pickers.layout import ROUNDS, Layout, Phase, Picker
from events.games.speedy_pickers.open_moves import marked
from events.games.speedy_pickers.searching import MARKERS
from events.match.deal import Seed
from events.match.roster import Player
from events.messages import Json


def of_the_table(layout: Layout) -> Json:
    return {
        "mode": str(layout.mode),
        "rounds": ROUNDS,
        "seconds": layout.seconds,
        "time_up": layout.now.time_up,
        "faces": msgspec.to_builtins(list(layout.cards.values()), enc_hook=str),
        "pickers": [_of_a_picker(layout, picker) for picker in layout.pickers.values()],
    }


def _of_a_picker(layout: Layout, picker: Picker) -> Json:
    player, now = picker.player, layout.now
    markers = max(0, MARKERS - now.claims.count(player)) + picker.extra_markers
    return {
        "name": player.label,
        "token": now.tokens.index(player) + 1 if player in now.tokens else None,
        "markers": None if layout.intern else markers,
        "found": list(map(str, marked(layout, player))),
        "cards": msgspec.to_builtins(list(picker.cards.values()), enc_hook=str),
        "used": list(map(str, picker.used)),
        "powers": [str(power) for power in _applied_to(layout, player)],
        "double_deals": picker.double_deals,
        "penalised": player in now.penalised,
        "passed": player in now.passed,
    }


def _applied_to(layout: Layout, player: Player) -> list[Power]:
    return [power for _, power, to in layout.now.powers if to is player]


def in_sight(
    layout: Layout, seed: Seed, player: Player
) -> tuple[list[pictures.Placed], pictures.Cloth | None]:
    # What lies under a cloth never reaches the device.
    number = (layout.pictures[-1] or {})[player]
    cloth = pictures.cloth(seed, number) if Power.CLOTH in _applied_to(layout, player) else None
    return [
        one for one in pictures.picture(seed, number) if not (cloth and cloth.covers(one))
    ], cloth


def of_a_seat(layout: Layout, seed: Seed, player: Player) -> Json:
    if layout.phase is not Phase.SEARCH:
        return {}
    items, cloth = in_sight(layout, seed, player)
    return {
        "markers": {str(tile): str(layout.now.spots[tile]) for tile in marked(layout, player)},
        "picture": {
            "width": pictures.WIDTH,
            "height": pictures.HEIGHT,
            "items": [[str(one.item), *one[1:]] for one in items],
            "cloth": cloth and list(cloth),
        },
    }
