"""The powers of online cards."""

from events.games.speedy_pickers import rules
from events.games.speedy_pickers.cards import Online, Power
from events.games.speedy_pickers.layout import Layout, Phase, Picker
from events.games.speedy_pickers.moves import Special
from events.match.roster import Player
from events.messages import say

CLOTHS = 4
MOST_SWAPPED = 4

_SWAP_FIELDS = ("tiles_out", "cards_out", "tiles_in", "cards_in")
_FIELDS: dict[Power, tuple[str, ...]] = {
    Power.RESERVE: ("tile",),
    Power.CLOTH: ("target",),
    Power.FOCUS: (),
    Power.SWAP: _SWAP_FIELDS,
    Power.DOUBLE: (),
    Power.UPSIDE_DOWN: ("target",),
    Power.STAND: ("target",),
}


def use_power(layout: Layout, event: Special) -> None:
    rules.require_phase(layout, event, Phase.PREPARE)
    picker = layout.pickers[event.player]
    power = _require_power(picker, event)
    if power is Power.SWAP:
        _swap(layout, event)
    elif event.tile:
        rules.require_tiles(layout, [event.tile], layout.tiles, say("on the table"))
        layout.tiles.remove(event.tile)
        picker.reserved.add(event.tile)
    picker.extra_markers += power is Power.FOCUS
    picker.double_deals += power is Power.DOUBLE

    applies_to = None if power is Power.SWAP else event.target or event.player
    _check_unused(layout, picker, event.card)
    _check_order(layout, event.player)
    _check_repeat(layout, power, applies_to)
    _check_target(layout, power, event)
    picker.used.setdefault(event.card, layout.notes.number)
    layout.now.powers.append((event.player, power, applies_to))


def _require_power(picker: Picker, event: Special) -> Power:
    card = picker.cards.get(event.card)
    if not isinstance(card, Online):
        raise rules.CARD.refuse(
            "{card} is not one of {player}'s online cards", card=event.card, player=event.player
        )
    given = {name for name in ("tile", "target", *_SWAP_FIELDS) if getattr(event, name)}
    fields = _FIELDS[card.power]
    if not (given <= set(fields) if card.power is Power.SWAP else given == set(fields)):
        raise rules.CARD.refuse(
            "the power of {card} is {power}, which takes {fields}",
            card=card.id,
            power=card.power,
            fields=fields or say("no further field"),
            on_a_page=say("the power of {card} is {power}, and what was entered does not fit it"),
        )
    return card.power


def _swap(layout: Layout, event: Special) -> None:
    rules.require_new_cards(layout, event.cards_in)
    cards_out = [rules.require_on_the_table(layout, card) for card in event.cards_out]
    rules.require_tiles(layout, event.tiles_out, layout.tiles, say("on the table"))
    rules.require_in_the_bag(layout, (t for t in event.tiles_in if t not in event.tiles_out))

    layout.put_back(event.tiles_out, layout.tiles)
    for card in cards_out:
        del layout.cards[card.id]
    layout.reveal(event.tiles_in, event.cards_in)

    if not 1 <= (out := len(event.tiles_out) + len(cards_out)) <= MOST_SWAPPED:
        layout.notes.flag(
            rules.SWAP, "{player} swapped {count} things", player=event.player, count=out
        )
    rows = [(say("tiles"), len(event.tiles_out), len(event.tiles_in), False)] + [
        (deck.name, layout.count(deck, cards_out), layout.count(deck, event.cards_in), deck.spent)
        for deck in (layout.deals, layout.auctions)
    ]
    for things, went, came, spent in rows:
        if came > went or (came < went and not spent):
            layout.notes.flag(
                rules.SWAP,
                "{went} {things} went out, but {came} came in",
                went=went,
                things=things,
                came=came,
            )


def _check_unused(layout: Layout, picker: Picker, card: str) -> None:
    if card in picker.used:
        layout.notes.flag(
            rules.USED,
            "{player} used {card} again, after event {event}",
            player=picker.player,
            card=card,
            event=picker.used[card],
        )


def _check_order(layout: Layout, player: Player) -> None:
    tokens = layout.now.last_tokens
    later = tokens[tokens.index(player) + 1 :]
    for user, _, _ in layout.now.powers:
        if user in later:
            layout.notes.flag(
                rules.ORDER,
                "{player} used a power after {other}, whose token came later",
                player=player,
                other=user,
            )
            return


def _check_repeat(layout: Layout, power: Power, player: Player | None) -> None:
    if player and any(used is power and to is player for _, used, to in layout.now.powers):
        layout.notes.flag(
            rules.REPEAT, "{power} was applied to {player} again", power=power, player=player
        )


def _check_target(layout: Layout, power: Power, event: Special) -> None:
    if event.target is event.player:
        layout.notes.flag(
            rules.TARGET, "{player} aimed {power} at themselves", player=event.player, power=power
        )
    if power is Power.CLOTH and sum(used is power for _, used, _ in layout.now.powers) >= CLOTHS:
        layout.notes.flag(rules.TARGET, "{player} laid a cloth with none left", player=event.player)
