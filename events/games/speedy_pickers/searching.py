"""The search, from the timer's start to the check."""

from events.games.speedy_pickers import rules, trading
from events.games.speedy_pickers.layout import MOST_HELD, Layout, Phase, Picker
from events.games.speedy_pickers.moves import Check, Claim, Discard, Done, Move, Search, TimeUp
from events.games.speedy_pickers.tiles import Tile
from events.match.roster import Player
from events.messages import say

MARKERS = 3


def search(layout: Layout, event: Search) -> None:
    rules.require_phase(layout, event, Phase.PREPARE)
    layout.phase = Phase.SEARCH


def claim(layout: Layout, event: Claim) -> None:
    rules.require_phase(layout, event, Phase.SEARCH)
    picker, tile = layout.pickers[event.player], event.tile
    source = layout.tiles if tile in layout.tiles else _reserve_with(layout, picker, tile)
    _check_in_time(layout, event.player, tile, event.ms)
    if not layout.intern and layout.now.claims.count(event.player) >= MARKERS:
        _use_extra_marker(layout, picker, tile)

    source.remove(tile)
    picker.held.add(tile)
    layout.now.claims.append(event.player)
    layout.now.spots[tile] = event.spot


def _reserve_with(layout: Layout, claimant: Picker, tile: Tile) -> set[Tile]:
    owners = {tile: picker for picker in layout.pickers.values() for tile in picker.reserved}
    rules.require_tiles(layout, [tile], owners, say("on the table or in a reserve"))
    if owners[tile] is not claimant:
        layout.notes.flag(
            rules.RESERVED,
            "{player} claimed {tile} from {owner}'s reserve",
            player=claimant.player,
            tile=tile,
            owner=owners[tile].player,
        )
    return owners[tile].reserved


def _check_in_time(layout: Layout, player: Player, tile: Tile, ms: int | None = None) -> None:
    if layout.now.time_up or (ms and ms > layout.seconds * 1000):
        layout.notes.flag(
            rules.LATE, "{player} marked {tile} after time was up", player=player, tile=tile
        )
    elif player in layout.now.tokens:
        layout.notes.flag(
            rules.LATE, "{player} marked {tile} after taking a token", player=player, tile=tile
        )


def _use_extra_marker(layout: Layout, picker: Picker, tile: Tile) -> None:
    if picker.extra_markers:
        picker.extra_markers -= 1
    else:
        layout.notes.flag(
            rules.MARKERS,
            "{player} claimed {tile} with no marker left",
            player=picker.player,
            tile=tile,
        )


def move(layout: Layout, event: Move) -> None:
    rules.require_phase(layout, event, Phase.SEARCH)
    marked = layout.now.spots.keys() & layout.pickers[event.player].held
    where = say("among {player}'s finds of this round", player=event.player)
    rules.require_tiles(layout, [event.tile], marked, where)
    _check_in_time(layout, event.player, event.tile)
    layout.now.spots[event.tile] = event.spot


def done(layout: Layout, event: Done) -> None:
    rules.require_phase(layout, event, Phase.SEARCH)
    rules.require_no_intern(layout, event)
    if event.player in layout.now.tokens:
        raise rules.PHASE.refuse("{player} took a second token", player=event.player)
    layout.now.tokens.append(event.player)


def time_up(layout: Layout, event: TimeUp) -> None:
    rules.require_phase(layout, event, Phase.SEARCH)
    if layout.now.time_up:
        raise rules.PHASE.refuse("the timer ran out twice in one round")
    layout.now.time_up = True


def discard(layout: Layout, event: Discard) -> None:
    rules.require_phase(layout, event, Phase.SEARCH, Phase.TRADE, Phase.IDLE)
    rules.require_no_intern(layout, event)
    held = trading.require_held(layout, event.player, event.tiles)
    layout.put_back(event.tiles, held)
    if len(held) < MOST_HELD:
        layout.notes.flag(
            rules.CAP, "{player} discarded down to {count}", player=event.player, count=len(held)
        )
    if _without_a_token(layout):
        layout.notes.flag(
            rules.CAP, "{player} discarded before everyone had a token", player=event.player
        )


def _without_a_token(layout: Layout) -> list[Player]:
    return [player for player in layout.pickers if player not in layout.now.tokens]


def check(layout: Layout, event: Check) -> None:
    rules.require_phase(layout, event, Phase.SEARCH)
    if not layout.intern and (searching := _without_a_token(layout)):
        raise rules.PHASE.refuse("the check came before {players} took a token", players=searching)
    rules.require_tiles(layout, event.wrong, layout.now.spots, say("among this round's finds"))
    _check_the_checkers(layout, event.wrong)

    for picker in layout.pickers.values():
        if wrong := picker.held.intersection(event.wrong):
            layout.put_back(wrong, picker.held)
            layout.now.penalised.add(picker.player)
    if layout.intern:
        layout.end_round()
    else:
        layout.put_back(layout.tiles, layout.tiles)
        trading.begin(layout)


def _check_the_checkers(layout: Layout, wrong: list[Tile]) -> None:
    for tile, spot in layout.now.spots.items():
        if spot is None:
            layout.notes.cannot_check()
        elif spot != tile and tile not in wrong:
            layout.notes.flag(
                rules.CHECK, "{tile} passed, but its marker lay on {spot}", tile=tile, spot=spot
            )
        elif spot == tile and tile in wrong:
            layout.notes.flag(
                rules.CHECK, "{tile} was called wrong, but its marker lay on it", tile=tile
            )
