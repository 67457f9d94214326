"""Selling tiles for cards, in laps."""

from collections.abc import Sequence

from events.games.speedy_pickers import rules
from events.games.speedy_pickers.cards import AUCTION_PRICE, Auction, Face
from events.games.speedy_pickers.layout import MOST_HELD, Layout, Phase, Picker
from events.games.speedy_pickers.moves import Pass, Trade
from events.games.speedy_pickers.tiles import Tile
from events.match.roster import Player
from events.messages import say


def begin(layout: Layout) -> None:
    now = layout.now
    layout.phase = Phase.TRADE
    now.lap = 1
    now.waiting = [player for player in now.tokens if player not in now.penalised]
    _go_on(layout)


def require_held(layout: Layout, player: Player, tiles: Sequence[Tile]) -> set[Tile]:
    held = layout.pickers[player].held
    if not held.issuperset(tiles):
        rules.require_tiles(layout, tiles, held, say("in {player}'s hand", player=player))
    return held


def trade(layout: Layout, event: Trade) -> None:
    rules.require_phase(layout, event, Phase.TRADE)
    picker, refill = layout.pickers[event.player], [event.refill] if event.refill else []
    rules.require_new_cards(layout, refill)
    card = rules.require_on_the_table(layout, event.card)
    require_held(layout, event.player, event.tiles)
    _check_cap(layout)
    _check_payment(layout, event, card)
    if event.double:
        _use_double_deal(layout, picker)
    else:
        _take_turn(layout, event.player)

    layout.now.may_double = None if event.double else event.player
    picker.held.difference_update(event.tiles)
    picker.sold.update(event.tiles)
    picker.cards[card.id] = layout.cards.pop(card.id)
    if refill or isinstance(card, Auction):
        layout.reveal((), refill)
        rules.check_row(layout, layout.auctions)
    _go_on(layout)


def pass_(layout: Layout, event: Pass) -> None:
    rules.require_phase(layout, event, Phase.TRADE)
    _check_cap(layout)
    _take_turn(layout, event.player)
    layout.now.may_double = None
    layout.now.passed.add(event.player)
    _go_on(layout)


def _take_turn(layout: Layout, player: Player) -> None:
    now = layout.now
    if now.lap == 1 and player in now.penalised:
        layout.notes.flag(
            rules.PENALTY, "{player} took a turn in lap 1 after a wrong find", player=player
        )
    elif player is not now.waiting[0]:
        layout.notes.flag(
            rules.TURN,
            "{player} took a turn, but {due} was next",
            player=player,
            due=now.waiting[0],
        )
    if player in now.waiting:
        now.waiting.remove(player)


def _go_on(layout: Layout) -> None:
    now = layout.now
    if not now.waiting:
        now.lap += 1
        now.waiting = [player for player in now.tokens if player not in now.passed]
    if not (now.waiting and layout.cards):
        layout.end_round()


def _check_cap(layout: Layout) -> None:
    if layout.now.trading:
        return
    layout.now.trading = True
    if over := [p.player for p in layout.pickers.values() if len(p.held) > MOST_HELD]:
        layout.notes.flag(
            rules.CAP, "trading began while {players} held more than five tiles", players=over
        )


def _check_payment(layout: Layout, event: Trade, card: Face) -> None:
    paid = sorted(tile.category for tile in event.tiles)
    if isinstance(card, Auction):
        fair = len(paid) == AUCTION_PRICE and paid[0] is paid[-1]
    else:
        fair = paid == sorted(card.needs)
    if not fair:
        layout.notes.flag(
            rules.PAYMENT,
            "{player} paid {paid} for {card}, which costs {price}",
            player=event.player,
            paid=paid or say("nothing"),
            card=card.id,
            price=say("three of one category") if isinstance(card, Auction) else card.needs,
        )


def _use_double_deal(layout: Layout, picker: Picker) -> None:
    flag, player = layout.notes.flag, picker.player
    if picker.double_deals:
        picker.double_deals -= 1
    else:
        flag(rules.DOUBLE, "{player} made a double deal with none armed", player=player)
    if layout.now.may_double is not player:
        flag(rules.DOUBLE, "{player}'s double deal follows no trade of their own", player=player)
