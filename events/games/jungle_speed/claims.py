"""Taking the totem, and knocking it over."""

from collections.abc import Sequence

from events.games.jungle_speed import rules
from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import Call, Claim
from events.games.jungle_speed.piles import Place
from events.match.roster import Seat


def claim(layout: Layout, event: Claim) -> None:
    rules.require_in_play([layout.at[seat] for seat in event.named])
    seat = event.player or event.best_hand
    if seat is None:
        knock(layout, None)
        return
    claimant = layout.at[seat]
    possible = layout.possible_rivals(claimant)
    unsure = bool(possible) or layout.possibly_three_of_a_colour()
    call = event.call or _by_the_cards(layout, claimant, possible)
    rightly = {at: ms for at, ms in event.times.items() if layout.may_grab(layout.at[at])}
    if call is Call.DUEL:
        _duel(layout, claimant, event)
    else:
        rules.check_call(layout, claimant, call)
        (_win_race if call is Call.INWARD else _foul)(layout, claimant)
    rules.check_contest(layout, event)
    layout.reactions += rightly.items()
    if unsure:
        layout.notes.cannot_check()


def knock(layout: Layout, seat: Seat | None) -> None:
    if seat is None:
        layout.colour_mode = False
        layout.race = None
    else:
        rules.require_in_play([layout.at[seat]])
        _foul(layout, layout.at[seat])


def _by_the_cards(layout: Layout, claimant: Place, possible: Sequence[Place]) -> Call:
    if (call := layout.calls_for(claimant)[0]) is Call.WRONG:
        rules.require_readable(claimant, possible)
    return call


def _duel(layout: Layout, winner: Place, event: Claim) -> None:
    named = [layout.at[seat] for seat in event.against]
    losers = layout.clockwise(winner, named or layout.rivals(winner))
    seats = [loser.seat for loser in losers]
    cards = winner.face_up.size + layout.pot.size
    rules.require_losers(winner.seat, seats)
    if event.shares is not None:
        rules.require_fair_shares(event.shares, seats, cards)
    if named:
        rules.check_duel(layout, winner, losers)

    winner.tally.duels_won += 1
    winner.face_up.move_to(layout.pot)
    for loser in losers:
        loser.tally.duels_lost += 1
        loser.face_up.move_to(loser.draw)
    if len(losers) == 1:
        layout.pot.move_to(losers[0].draw)
    else:
        # Nobody logs which loser got which card, so the audit stops following them.
        layout.pot.clear()
        for seat, share in (event.shares or dealt_in_turn(cards, seats)).items():
            layout.at[seat].draw.size += share
    layout.new_round(losers[0])
    layout.may_flip = losers


def dealt_in_turn(cards: int, seats: Sequence[Seat]) -> dict[Seat, int]:
    each, extra = divmod(cards, len(seats))
    return {seat: each + (turn < extra) for turn, seat in enumerate(seats)}


def _win_race(layout: Layout, winner: Place) -> None:
    if layout.race and winner not in layout.race:
        layout.take_the_table(layout.clockwise(winner, layout.race)[0])
    else:
        winner.face_up.move_to(layout.pot)
        layout.new_round(winner)


def _foul(layout: Layout, place: Place) -> None:
    place.tally.fouls += 1
    layout.take_the_table(place)
