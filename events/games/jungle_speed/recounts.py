"""Counting the table, which puts the log right after moves were missed."""

from events.games.jungle_speed.cards import UNREADABLE, Card
from events.games.jungle_speed.counting import CardCounter
from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import Recount
from events.match.rules import impossible, irregular

COUNT = impossible("js.count", "A count holds every card, and gives none to a player who is out.")
RECOUNT = irregular("js.recount", "While every move is logged, a count agrees with the log.")


def recount(layout: Layout, counter: CardCounter, event: Recount, after_a_gap: bool) -> None:
    _require_the_whole_deck(layout, event)
    if not after_a_gap:
        _check_against_the_log(layout, event)

    piles = {layout.at[seat]: counted for seat, counted in event.piles.items()}
    counter.begin_again({p: own.top or Card(UNREADABLE) for p, own in piles.items() if own.face_up})
    for place, counted in piles.items():
        place.draw.size, place.face_up.size = counted.draw, counted.face_up
    layout.pot.size = event.pot
    layout.new_round(layout.at[event.next])
    layout.colour_mode = event.colour_mode
    layout.notes.cannot_check()


def _require_the_whole_deck(layout: Layout, event: Recount) -> None:
    cards = {seat: counted.draw + counted.face_up for seat, counted in event.piles.items()}
    if (total := sum(cards.values()) + event.pot) != layout.options.deck_size:
        raise COUNT.refuse(
            "{total} cards were counted, but the deck has {deck}",
            total=total,
            deck=layout.options.deck_size,
        )
    for seat, count in cards.items():
        if count and layout.at[seat].out:
            raise COUNT.refuse("{player} was counted cards, but is already out", player=seat)


def _check_against_the_log(layout: Layout, event: Recount) -> None:
    for place in layout.places:
        counted = event.piles[place.seat]
        if (counted.draw, counted.face_up) != (place.draw.size, place.face_up.size):
            layout.notes.flag(
                RECOUNT,
                "{player} had {draw} to draw and {face_up} face up, "
                "but the log gives {own_draw} and {own_face_up}",
                player=place.seat,
                draw=counted.draw,
                face_up=counted.face_up,
                own_draw=place.draw.size,
                own_face_up=place.face_up.size,
            )
