"""Deals Jungle Speed: turns the cards, and decides who had the totem first."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct

from events.dealing.dealer import MOST_LAG, SLACK, Answer, Dealer, Move, NotOpen, Timer
from events.dealing.state import DealerState, Speed
from events.games.jungle_speed.claims import dealt_in_turn
from events.games.jungle_speed.deal import JungleDeal, look_alike
from events.games.jungle_speed.moves import Call, Claim, Count, Flip, FlipAll
from events.games.jungle_speed.piles import Place
from events.games.jungle_speed.tables import MovesTable
from events.match.basis import STUCK
from events.match.deal import Seed
from events.match.match import Match
from events.match.play import Play, Stop
from events.match.roster import Player, Seat
from events.match.values import Text
from events.messages import Json, say

WINDOW = MOST_LAG + SLACK
"""How long after the quickest grab a quicker one can still be on its way."""
TO_FLIP, TO_CHOOSE = 20_000, 15_000
_BEFORE_AN_ALL_FLIP, _AFTER_A_CLAIM, _WHILE_CARDS_MATCH = 1_800, 1_500, 1_500
_BOT_FLIPS = {Speed.SLOW: (1300, 1800), Speed.STEADY: (1000, 1400), Speed.QUICK: (700, 1100)}
_BOT_GRABS = {Speed.SLOW: (1500, 2600), Speed.STEADY: (900, 1600), Speed.QUICK: (500, 900)}
_FOOLED_PERCENT = 4


class Turn(Move, tag="flip"):
    """Turns the next card."""


class Grab(Move, tag="grab"):
    """Reaches for the totem."""


class Share(Move, tag="share"):
    """Wins the duel, and gives each loser so many cards."""

    shares: dict[Seat, Count]


class WinTheRace(Move, tag="race"):
    """Takes the totem for the race, and not for the duel."""


class Claimed(Struct):
    event: int
    seat: int
    call: Call
    losers: list[int]
    times: list[tuple[int, int]]


class Memory(Struct):
    """Seats go by index."""

    chances: dict[int, tuple[int, int]] = {}
    """For each seat that may grab, the event and the moment since which it may."""
    missed: dict[int, int] = {}
    """For a seat whose chance a flip has ended, the number of that flip."""
    grabs: dict[int, int] = {}
    began: dict[int, int] = {}
    """For each of those grabs, the moment from which it is timed."""
    choosing_since: int | None = None
    flips_at: int | None = None
    claimed: Claimed | None = None


class JungleDealer(Dealer[Memory]):
    move_types = (Turn, Grab, Share, WinTheRace)
    on_one_screen = 4
    short_game = {"deck": {"shapes": 6, "inward": 1, "outward": 1, "colour": 1}}
    memory_type = Memory
    deal: JungleDeal

    def __init__(self, match: Match, seed: Seed, state: DealerState, cards: Sequence[Json]) -> None:
        super().__init__(match, seed, state, cards)
        table = match.replay.table
        assert isinstance(table, MovesTable)
        self._table, self._layout, self.deal = table, table.layout, JungleDeal(seed, table)
        self._places = [table.layout.at[seat] for seat in match.roster.seats]

    def open_to(self, player: Player) -> list[Move]:
        if self.memory.choosing_since is not None:
            return self._choices() if self._quickest().seat.player is player else []
        is_due = (due := self._due()) is not None and due.seat.player is player
        return [*[Turn(player=player)] * is_due, *[Grab(player=player)] * (not self.is_out(player))]

    def is_out(self, player: Player) -> bool:
        return all(place.out for place in self._places_of(player))

    def take(self, move: Turn | Grab | Share | WinTheRace, answer: Answer) -> None:
        if type(move) not in map(type, self.open_to(move.player)):
            raise NotOpen(say("Someone else had the totem first.") if self.memory.grabs else None)
        if isinstance(move, Grab):
            self._grab(move.player, answer)
            return
        self.require_current(answer)
        if not isinstance(move, Turn):
            self._claim(move)
        elif self.memory.grabs:
            raise NotOpen("Someone else had the totem first.")
        elif self.memory.flips_at is None:
            # A grab that was made before this flip may still be on its way.
            racing = [self._places[seat].seat.player for seat in self.memory.chances]
            self.memory.flips_at = self.now + self.lag_of(
                [p for p in racing if p is not move.player]
            )

    def timers(self) -> Iterator[Timer]:
        memory = self.memory
        if memory.choosing_since is not None:
            winner, claim = self._quickest().seat.player, partial(self._claim, self._choices()[0])
            yield self.waiting_for(winner, memory.choosing_since, TO_CHOOSE, partial(claim, True))
            return
        yield from self._bots_grabs()
        if memory.grabs:
            everyone_has = self._grabbers() >= {self._places[s].seat.player for s in memory.chances}
            yield Timer(
                self.now if everyone_has else min(memory.grabs.values()) + WINDOW, self._decide
            )
        elif self._layout.all_flip_from:
            yield Timer(self.since + self.pause(_BEFORE_AN_ALL_FLIP), self._flip_all)
        elif due := self._due():
            yield self._next_flip(due)
        else:
            # Nobody can flip, so only a grab can move the match on.
            stop = partial(self.record, Stop(note=Text(STUCK.template)))
            yield Timer(self.since + (TO_FLIP if memory.chances else 0), stop)

    def view(self) -> Json:
        seats, claimed = self.match.roster.seats, self.memory.claimed
        choosing = self.memory.choosing_since is not None
        return self._table.view() | {
            "seats": [
                {"seat": p.seat.label, "player": p.seat.player.label} for p in self._layout.places
            ],
            "choosing": self._quickest().seat.label if choosing else None,
            "claim": claimed
            and {
                "event": claimed.event,
                "player": seats[claimed.seat].label,
                "as": str(claimed.call),
                "against": [seats[seat].label for seat in claimed.losers],
                "times": {seats[seat].label: ms for seat, ms in claimed.times},
            },
        }

    def _places_of(self, player: Player) -> list[Place]:
        return [place for place in self._places if place.seat.player is player]

    def _due(self) -> Place | None:
        return None if self._layout.all_flip_from else self._layout.due()

    def _grabbers(self) -> set[Player]:
        return {self._places[seat].seat.player for seat in self.memory.grabs}

    def _quickest(self) -> Place:
        # A dead heat goes to the grab that arrived first.
        return self._places[min(self.memory.grabs, key=self.memory.grabs.__getitem__)]

    def _next_flip(self, due: Place) -> Timer:
        player, memory = due.seat.player, self.memory
        if memory.flips_at is not None:
            return Timer(memory.flips_at, partial(self._flip, due))
        if not self.sitter(player).bot:
            return self.waiting_for(player, self.since, TO_FLIP, partial(self._flip, due, True))
        wait = self.bot_takes(player, _BOT_FLIPS, f"flips {self.latest}")
        wait += _WHILE_CARDS_MATCH * bool(memory.chances)
        wait += _AFTER_A_CLAIM * bool(memory.claimed and memory.claimed.event == self.latest)
        return Timer(self.since + self.paced(wait), partial(self._flip, due))

    def _flip(self, place: Place, automatic: bool = False) -> None:
        self._show(Flip(player=place.seat, card=self.deal.top(place.seat)), automatic)

    def _flip_all(self) -> None:
        seats = [place.seat for place in self._layout.places if place.draw.size]
        self._show(FlipAll(cards={seat: self.deal.top(seat) for seat in seats}))

    def _show(self, play: Play, automatic: bool = False) -> None:
        self.record(play, automatic)
        memory, earlier = self.memory, {} if isinstance(play, Claim) else self.memory.chances
        may = [place.seat.index for place in self._places if self._layout.may_grab(place)]
        memory.missed |= {seat: self.latest for seat in earlier if seat not in may}
        memory.chances = {seat: earlier.get(seat, (self.latest, self.now)) for seat in may}
        memory.grabs, memory.began, memory.choosing_since, memory.flips_at = {}, {}, None, None

    def _hand_of(self, player: Player) -> Place:
        """Picks the one of a player's two seats for which a grab does most good."""
        chances, at_stake = self.memory.chances, self._layout.race or ()

        def worth(place: Place) -> tuple[bool, bool, bool, bool, int]:
            may, duels = place.seat.index in chances, bool(self._layout.rivals(place))
            return not place.out, may, place in at_stake, duels, place.face_up.size

        return max(self._places_of(player), key=worth)

    def _grab(self, player: Player, answer: Answer) -> None:
        memory, seat = self.memory, self._hand_of(player).seat.index
        if player in self._grabbers():
            return
        if memory.claimed and answer.seen < memory.claimed.event:
            raise NotOpen("Someone else had the totem first.")
        opened, began = memory.chances.get(seat) or self.shown_at(answer)
        missed = [memory.missed.get(place.seat.index, 0) for place in self._places_of(player)]
        # What was right for the table seen is never a foul, and what was wrong never wins.
        if answer.seen < (opened if seat in memory.chances else max(missed)):
            raise NotOpen("A card was turned first. That is no foul.")
        self._reach(seat, began, self.made_at(player, answer))

    def _reach(self, seat: int, began: int, at: int) -> None:
        self.memory.grabs[seat], self.memory.began[seat] = at, began

    def _bots_grabs(self) -> Iterator[Timer]:
        grabbers = self._grabbers()
        for player in (p for p in self.players if self.sitter(p).bot and p not in grabbers):
            place = self._hand_of(player)
            chance = self.memory.chances.get(place.seat.index)
            if chance or self._is_fooled(place):
                event, began = chance or (self.latest, self.since)
                ms = self.bot_takes(player, _BOT_GRABS, f"grabs {event}")
                reach = partial(
                    self._reach, place.seat.index, began, began + max(ms, self.paced(ms))
                )
                yield Timer(began + self.paced(ms), reach)

    def _is_fooled(self, place: Place) -> bool:
        mine, tops = place.face_up.top, (other.face_up.top for other in self._places)
        if not (mine and any(top and look_alike(mine, top) for top in tops)):
            return False
        return self.bot_slips(place.seat.player, _FOOLED_PERCENT, str(self.latest))

    def _decide(self) -> None:
        choices, player = self._choices(), self._quickest().seat.player
        if len(choices) > 1 and not self.sitter(player).bot:
            self.memory.choosing_since = self.now
        else:
            self._claim(self.seed.pick(choices, f"choice {self.latest}") if choices else None)

    def _choices(self) -> list[Move]:
        """Offers an even share first. Any other that adds up may be sent too."""
        layout, winner = self._layout, self._quickest()
        player, cards = winner.seat.player, winner.face_up.size + layout.pot.size
        race: list[Move] = [WinTheRace(player=player)] * (layout.race is not None)
        losers = [place.seat for place in layout.clockwise(winner, layout.rivals(winner))]
        if not losers:
            return race
        ways = [dealt_in_turn(cards, losers)]
        ways += [{seat: cards * (seat is one) for seat in losers} for one in losers]
        distinct = [way for n, way in enumerate(ways) if way not in ways[:n]]
        return [*(Share(player=player, shares=way) for way in distinct), *race]

    def _claim(self, choice: Move | None, automatic: bool = False) -> None:
        winner, memory, seats = self._quickest(), self.memory, self.match.roster.seats
        began = memory.began[winner.seat.index]
        times = {seats[seat]: at - began for seat, at in memory.grabs.items()}
        if isinstance(choice, Share):
            losers = [place.seat for place in self._layout.rivals(winner)]
            call, shares = Call.DUEL, choice.shares if len(losers) > 1 else None
        else:
            call, losers, shares = Call.INWARD if choice else Call.WRONG, [], None
        claim = Claim(player=winner.seat, as_=call, against=losers, shares=shares, times=times)
        self._show(claim, automatic)
        timed = [(seat.index, ms) for seat, ms in times.items()]
        memory.claimed = Claimed(
            self.latest, winner.seat.index, call, [s.index for s in losers], timed
        )
