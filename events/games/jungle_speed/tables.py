"""A match of Jungle Speed, move by move or in summary."""

from collections.abc import Callable
from functools import partial
from typing import Any

from events.games.jungle_speed import claims, flips, objections, recounts, rules
from events.games.jungle_speed.counting import CardCounter
from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import (
    Call,
    Claim,
    Flip,
    FlipAll,
    Foul,
    JungleStart,
    Knock,
    Recount,
)
from events.games.jungle_speed.piles import Place, Tally, add_up
from events.match.game import Standing, Table, not_at_this_detail
from events.match.play import Detail, Play
from events.match.roster import Player, Roster, Seat
from events.match.rules import DETAIL, Notes
from events.messages import say


class MovesTable(Table):
    lowest_wins = True

    def __init__(self, start: JungleStart, roster: Roster, notes: Notes) -> None:
        self.players = start.seated
        self.layout = Layout(start, roster, notes)
        self._roster = roster
        self._counter = CardCounter(self.layout)

    def play(self, event: Play) -> None:
        layout = self.layout
        if type(event) is Flip:
            flips.flip(layout, self._counter, event)
            if not event.card.special:
                return  # No pile has left the table, so nobody can have gone out.
        elif type(event) is Claim:
            claims.claim(layout, event)
        elif type(event) is FlipAll:
            flips.flip_all(layout, self._counter, event)
        elif isinstance(event, Knock | Foul):
            claims.knock(layout, event.player)
        elif type(event) is Recount:
            recounts.recount(layout, self._counter, event, after_a_gap=False)
        self._send_out()

    def after_a_gap(self) -> "SummaryTable":
        return SummaryTable(self._roster, paused=self)

    def resume(self, event: Recount, tallies: dict[Seat, Tally]) -> None:
        recounts.recount(self.layout, self._counter, event, after_a_gap=True)
        for place in self.layout.places:
            place.tally = tallies[place.seat]
        self._send_out()

    def as_they_say(self, event: Play, player: Player) -> list[Play] | None:
        return objections.by_the_cards(self.layout, event, player)

    def _send_out(self) -> None:
        layout = self.layout
        if any(not (p.draw.size or p.face_up.size or p.out) for p in layout.places):
            layout.send_out()
            self.ended = layout.decided()

    def standings(self) -> list[Standing]:
        return [self._standing(player) for player in self.players]

    def _standing(self, player: Player) -> Standing:
        places = self._places_of(player)
        if len(places) == 1 and places[0].out:
            return Standing(player, 0, tier=places[0].out, by_score=False)
        return Standing(player, sum(place.cards for place in places), tier=len(self.players) + 1)

    def tallies(self, player: Player) -> dict[str, Any]:
        return add_up(place.tally for place in self._places_of(player))

    def reactions(self, player: Player) -> list[int]:
        return [ms for seat, ms in self.layout.reactions if seat.player is player]

    def _places_of(self, player: Player) -> list[Place]:
        return [place for place in self.layout.places if place.seat.player is player]

    def view(self) -> dict[str, Any]:
        layout, live = self.layout, not self.ended
        due = layout.due() if live and not layout.all_flip_from else None
        return {
            "pot": layout.pot.size,
            "next": due and due.seat.label,
            "colour_mode": live and layout.colour_mode,
            "race": live and layout.race is not None,
            "all_flip_due": live and layout.all_flip_from is not None,
            "piles": {
                place.seat.label: {
                    "draw": place.draw.size,
                    "face_up": place.face_up.size,
                    "top": place.face_up.top and str(place.face_up.top),
                }
                for place in layout.places
            },
        }


class SummaryTable(Table):
    """Claims and fouls only feed the tallies."""

    lowest_wins = True

    def __init__(
        self,
        roster: Roster,
        paused: MovesTable | None = None,
        dealt: Callable[[], MovesTable] | None = None,
    ) -> None:
        # A recount resumes the table that a gap has `paused`, or else one newly `dealt`.
        self._paused, self._dealt = paused, dealt
        self._tallies = {s: paused.layout.at[s].tally if paused else Tally() for s in roster.seats}

    def play(self, event: Play) -> MovesTable | None:
        if isinstance(event, Recount) and (
            table := self._paused or (self._dealt and self._dealt())
        ):
            table.resume(event, self._tallies)
            return table
        if isinstance(event, Claim):
            self._claim(event)
        elif not isinstance(event, Knock | Foul):
            raise not_at_this_detail(event, Detail.SUMMARY)
        elif event.player:
            self._tallies[event.player].fouls += 1
        return None

    def as_they_say(self, event: Play, player: Player) -> list[Play] | None:
        return objections.by_the_call(event, player, list(self._tallies))

    def _claim(self, claim: Claim) -> None:
        if not (claim.player and claim.call):
            raise DETAIL.refuse(
                'a claim in a summary needs "player" and "as"',
                on_a_page=say("a claim needs who took the totem, and how it was scored"),
            )
        if claim.call is Call.WRONG:
            self._tallies[claim.player].fouls += 1
        elif claim.call is Call.DUEL:
            rules.require_losers(claim.player, claim.against)
            self._tallies[claim.player].duels_won += 1
            for loser in claim.against:
                self._tallies[loser].duels_lost += 1

    def tallies(self, player: Player) -> dict[str, Any]:
        return add_up(tally for seat, tally in self._tallies.items() if seat.player is player)

    def counted(self, player: Player) -> dict[str, int]:
        # A summary has no flips, and a result alone says nothing of duels or fouls.
        if all(tally == Tally() for tally in self._tallies.values()):
            return {}
        return {name: count for name, count in self.tallies(player).items() if name != "flips"}


def set_up(start: JungleStart, roster: Roster, notes: Notes) -> Table:
    if start.detail is Detail.SUMMARY:
        return SummaryTable(roster, dealt=partial(MovesTable, start, roster, notes))
    return MovesTable(start, roster, notes)
