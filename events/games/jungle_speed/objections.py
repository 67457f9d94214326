"""What a player must mean by disputing a grab or a foul, where they propose nothing themselves."""

from collections.abc import Sequence

from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import Call, Claim, Foul, Knock
from events.match.play import Play
from events.match.roster import Player, Seat


def by_the_call(event: Play, player: Player, seats: Sequence[Seat]) -> list[Play] | None:
    """Reverses the call: a loser says that they were first, and the blamed that they are not."""
    if isinstance(event, Knock | Foul) and event.player and event.player.player is player:
        return [Knock(at=event.at)] if isinstance(event, Knock) else []
    if not (isinstance(event, Claim) and (winner := event.player or event.best_hand)):
        return None
    if winner.player is player:
        return [] if event.call is Call.WRONG else None
    among = seats if event.call is Call.INWARD else event.against
    if not (own := next((seat for seat in among if seat.player is player), None)):
        return None
    if event.call is Call.INWARD:
        return [Claim(player=own, as_=Call.INWARD, at=event.at)]
    losers = [winner, *(seat for seat in event.against if seat.player is not player)]
    return [Claim(player=own, against=losers, at=event.at)]


def by_the_cards(layout: Layout, event: Play, player: Player) -> list[Play] | None:
    """Objects as `by_the_call` does, except that a wrong call of the table is put right."""
    seats = [place.seat for place in layout.places if not place.out]
    if not (isinstance(event, Claim) and (winner := event.player or event.best_hand)):
        return by_the_call(event, player, seats)
    rivals = [place.seat for place in layout.rivals(layout.at[winner])]
    allowed = layout.calls_for(layout.at[winner])
    call, losers = event.call or allowed[0], event.against or rivals
    miscalled = call not in allowed or (call is Call.DUEL and set(losers) != set(rivals))
    if miscalled and not layout.possible_rivals(layout.at[winner]):
        return [Claim(player=winner, at=event.at)]
    spelt_out = Claim(player=winner, as_=call, against=losers * (call is Call.DUEL), at=event.at)
    return by_the_call(spelt_out, player, seats)
