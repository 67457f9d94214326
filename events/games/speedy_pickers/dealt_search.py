"""The search at a dealt table of Speedy Pickers: who found what first, and the check."""

from collections.abc import Iterator
from functools import partial

from events.dealing.dealer import Answer, Dealer, NotOpen, Timer
from events.dealing.state import Speed
from events.games.speedy_pickers import dealt_views, moves, open_moves
from events.games.speedy_pickers.dealt_memory import Memory, Sent
from events.games.speedy_pickers.layout import Layout
from events.games.speedy_pickers.open_moves import (
    Mark,
    TakeAToken,
)
from events.games.speedy_pickers.tiles import Spot, Tile
from events.match.roster import Player

TO_TAKE_A_TOKEN, A_BOTS_TURN, _BEFORE_THE_CHECK = 5_000, 1_800, 2_000
_BOT_FINDS = {
    Speed.SLOW: (18_000, 36_000),
    Speed.STEADY: (10_000, 22_000),
    Speed.QUICK: (5_000, 12_000),
}
MOST_MARKERS_MOVED = 30
_MISTAKEN_PERCENT = 6


class DealtSearch:
    def __init__(self, dealer: Dealer[Memory], layout: Layout) -> None:
        self._dealer, self._memory, self._layout = dealer, dealer.memory, layout

    def start(self) -> None:
        self._dealer.record(moves.Search())
        self._memory.search = self._dealer.latest, self._dealer.now
        self._memory.last_find, self._memory.moved = {}, {}

    def ends(self) -> int:
        return self._memory.search[1] + 1000 * self._layout.seconds

    def queue(self, move: Mark | TakeAToken, answer: Answer) -> None:
        if answer.seen < self._memory.search[0]:
            raise NotOpen
        sent = Sent(
            min(self._dealer.now, self._dealer.made_at(move.player, answer)), move.player.index
        )
        if isinstance(move, Mark):
            if not self._may_mark(move.player, move.tile) or sent.at > self.ends():
                raise NotOpen("That tile is taken, or you have no marker or time left.")
            if move.spot not in self.items_of(move.player):
                raise NotOpen("Your picture does not show that item.")
            if move.tile in open_moves.marked(self._layout, move.player):
                self._count_a_moved_marker(move.player)
            sent.tile, sent.spot = str(move.tile), str(move.spot)
        self._memory.sent.append(sent)

    def _count_a_moved_marker(self, player: Player) -> None:
        # Each is an event, and a full log would end the match while this player leads.
        if (moved := self._memory.moved.get(player.index, 0)) >= MOST_MARKERS_MOVED:
            raise NotOpen("You have moved your markers too often in this round.")
        self._memory.moved[player.index] = moved + 1

    def _may_mark(self, player: Player, tile: Tile) -> bool:
        return tile in open_moves.markable(self._layout, player)

    def items_of(self, player: Player) -> list[Tile]:
        return [
            one.item for one in dealt_views.in_sight(self._layout, self._dealer.seed, player)[0]
        ]

    def timers(self) -> Iterator[Timer]:
        layout, memory = self._layout, self._memory
        searchers = [player for player in self._dealer.players if player not in layout.now.tokens]
        if memory.sent:
            first = min(memory.sent, key=lambda sent: sent.at)
            others = [player for player in searchers if player.index != first.player]
            yield Timer(first.at + self._dealer.lag_of(others), partial(self._release, first))
        elif not searchers or (layout.intern and (layout.now.time_up or not layout.tiles)):
            yield Timer(self._dealer.since + self._dealer.pause(_BEFORE_THE_CHECK), self._check)
        if searchers and not (layout.now.time_up or memory.sent):
            yield Timer(
                self.ends() + self._dealer.lag_of(searchers),
                partial(self._dealer.record, moves.TimeUp()),
            )
        for player in searchers:
            if self._dealer.sitter(player).bot:
                yield from self._bots_search(player)
            elif not layout.intern:
                yield self._token_for(player, searchers)

    def _token_for(self, player: Player, searchers: list[Player]) -> Timer:
        """Ends a search when time is up, or when none of the people who still search is there."""
        people = (one for one in searchers if not self._dealer.sitter(one).bot)
        at = max(self._dealer.gone_at(one, self._dealer.since) for one in people)
        at = min(at, self._dealer.since + TO_TAKE_A_TOKEN) if self._layout.now.time_up else at
        done = partial(self._dealer.record, moves.Done(player=player), True)
        return Timer(at, done, None if player in self._layout.now.claims else player)

    def _bots_search(self, player: Player) -> Iterator[Timer]:
        layout, memory = self._layout, self._memory
        if any(sent.player == player.index for sent in memory.sent):
            return
        if self._findable(player):
            last = memory.last_find.get(player.index, memory.search[1])
            what = f"finds {layout.round} {layout.now.claims.count(player)} {last}"
            at = last + self._dealer.paced(self._dealer.bot_takes(player, _BOT_FINDS, what))
            if at <= self.ends():
                yield Timer(at, partial(self._bot_finds, player, at))
        elif not layout.intern:
            done = partial(memory.sent.append, Sent(self._dealer.now, player.index))
            yield Timer(self._dealer.since + self._dealer.paced(A_BOTS_TURN), done)

    def _findable(self, player: Player) -> list[Tile]:
        sought = open_moves.sought(self._layout, player)
        return sorted(set(sought).intersection(self.items_of(player))) if sought else []

    def _bot_finds(self, player: Player, at: int) -> None:
        what = f"bot {player.index} {self._dealer.latest}"
        tile = self._dealer.seed.pick(self._findable(player), f"{what} tile")
        slips = self._dealer.bot_slips(player, _MISTAKEN_PERCENT, what)
        spot = self._dealer.seed.pick(self.items_of(player), f"{what} spot") if slips else tile
        self._memory.last_find[player.index] = at
        self._memory.sent.append(Sent(at, player.index, str(tile), str(spot)))

    def _release(self, sent: Sent) -> None:
        """Plays a held move, which comes to nothing if a quicker player has taken the tile."""
        self._memory.sent.remove(sent)
        player = self._dealer.players[sent.player]
        if not (sent.tile and sent.spot):
            if TakeAToken(player=player) in self._dealer.open_to(player):
                self._dealer.record(moves.Done(player=player))
        elif self._may_mark(player, tile := Tile(sent.tile)):
            if tile in open_moves.marked(self._layout, player):
                self._dealer.record(moves.Move(player=player, tile=tile, spot=Spot(sent.spot)))
            else:
                ms = sent.at - self._memory.search[1]
                self._dealer.record(
                    moves.Claim(player=player, tile=tile, spot=Spot(sent.spot), ms=ms)
                )

    def _check(self) -> None:
        spots = self._layout.now.spots
        finds = [
            (p, tile) for p in self._dealer.players for tile in open_moves.marked(self._layout, p)
        ]
        wrong = [(player, tile) for player, tile in finds if spots[tile] != tile]
        self._memory.wrong = [(player.index, str(tile), str(spots[tile])) for player, tile in wrong]
        self._dealer.record(moves.Check(wrong=[tile for _, tile in wrong]))
