"""Turning cards, one at a time or all at once."""

from collections.abc import Sequence

from events.games.jungle_speed import rules
from events.games.jungle_speed.cards import COLOUR, INWARD, OUTWARD
from events.games.jungle_speed.counting import CardCounter
from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import Flip, FlipAll
from events.games.jungle_speed.piles import Place


def flip(layout: Layout, counter: CardCounter, event: Flip) -> None:
    place, card = layout.at[event.player], event.card
    rules.require_draw_pile(place)
    rules.check_turn(layout, place)

    counter.turn(place, card)
    layout.race = layout.all_flip_from = None
    layout.lead = place.left
    layout.may_flip = []
    if card.special:
        _play_specials(layout, [place])
        # A lone outward card calls for an all-flip even while two cards match.
        if place.face_up.top == OUTWARD:
            layout.call_for_an_all_flip(place)
    elif layout.three_player and layout.three_of_a_colour():
        layout.race = []


def flip_all(layout: Layout, counter: CardCounter, event: FlipAll) -> None:
    lead = layout.all_flip_from or layout.lead
    places = layout.clockwise(lead, (layout.at[seat] for seat in event.cards))
    for place in places:
        rules.require_draw_pile(place)
    rules.check_all_flip(layout, event.cards)

    for place in places:
        counter.turn(place, event.cards[place.seat])
    layout.race = layout.all_flip_from = None
    layout.lead = lead
    layout.may_flip = []
    if specials := [place for place in places if event.cards[place.seat].special]:
        _play_specials(layout, specials)
    elif layout.three_player and layout.three_of_a_colour():
        layout.race = []


def _play_specials(layout: Layout, places: Sequence[Place]) -> None:
    """Plays the special cards that these places have just turned, in the order turned."""
    layout.colour_mode = False
    turned: dict[str | None, list[Place]] = {INWARD: [], OUTWARD: [], COLOUR: []}
    for place in places:
        if place.face_up.top == OUTWARD and layout.on_a_last_card(place):
            place.face_up.move_to(layout.pot)
        else:
            turned[place.face_up.top].append(place)
    inward, outward, colour = turned.values()
    if not all(place.cards for place in places) and layout.decided():
        return
    if last_colour := list(filter(layout.on_a_last_card, colour)):
        layout.take_the_table(last_colour[0])
    elif inward:
        layout.race = list(filter(layout.on_a_last_card, inward))
    elif outward:
        if not any(map(layout.rivals, layout.places)):
            layout.call_for_an_all_flip(outward[0])
    elif colour:
        layout.colour_mode = True
