"""Deals Speedy Pickers: lays out each round, times the search, checks it, and runs the trading."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct

from events.dealing.dealer import Answer, Dealer, Move, NotOpen, Ready, Timer
from events.dealing.state import DealerState, Speed
from events.games.speedy_pickers import dealt_views, moves, offers, open_moves
from events.games.speedy_pickers.cards import AUCTIONS, DEALS, Auction
from events.games.speedy_pickers.deal import INVENTED, PickersDeal, read_faces
from events.games.speedy_pickers.layout import MOST_HELD, Phase
from events.games.speedy_pickers.open_moves import (
    Mark,
    PutBack,
    Sell,
    Skip,
    StopTrading,
    TakeAToken,
    Use,
)
from events.games.speedy_pickers.tables import MovesTable
from events.games.speedy_pickers.tiles import Spot, Tile
from events.match.deal import Seed
from events.match.match import Match
from events.match.play import Start
from events.match.roster import Player
from events.messages import Json

TO_LOOK, TO_DECIDE, TO_TAKE_A_TOKEN = 45_000, 40_000, 5_000
_BETWEEN_ROUNDS, _BEFORE_THE_SEARCH, _BEFORE_THE_CHECK, _A_BOTS_TURN = 3_500, 1_500, 2_000, 1_800
_BOT_FINDS = {
    Speed.SLOW: (18_000, 36_000),
    Speed.STEADY: (10_000, 22_000),
    Speed.QUICK: (5_000, 12_000),
}
MOST_MARKERS_MOVED = 30
_MISTAKEN_PERCENT = 6


class Sent(Struct):
    """A marker, or with no tile a reach for a token, that waits for any quicker one."""

    at: int
    player: int
    tile: str | None = None
    spot: str | None = None


class Memory(Struct):
    """Players go by index."""

    search: tuple[int, int] = (0, 0)
    """The event and the moment at which the search began."""
    sent: list[Sent] = []
    last_find: dict[int, int] = {}
    skipped: list[int] = []
    """Those who keep their powers this round."""
    skipped_at: int = 0
    looked: list[int] = []
    """Those who have seen this round's tiles and cards, and are ready to search."""
    looked_at: int = 0
    no_double_after: int = 0
    wrong: list[tuple[int, str, str]] = []
    """Each wrong find of the latest check: its finder, its tile, and where its marker lay."""
    moved: dict[int, int] = {}
    """How often each has moved a marker in this search."""


class PickersDealer(Dealer[Memory]):
    move_types = (Use, Skip, Mark, TakeAToken, PutBack, Sell, StopTrading)
    short_game = {"seconds": 60}
    memory_type = Memory
    deal: PickersDeal

    def __init__(self, match: Match, seed: Seed, state: DealerState, cards: Sequence[Json]) -> None:
        super().__init__(match, seed, state, cards)
        table = match.replay.table
        assert isinstance(table, MovesTable)
        self._table, self._layout, self._invented = table, table.layout, not cards
        self.deal = PickersDeal(seed, table, read_faces(cards))

    @classmethod
    def cards_from(cls, start: Start, catalogue: Sequence[Json]) -> Sequence[Json]:
        assert isinstance(start, moves.PickersStart)
        own = [face for face in catalogue if not face["id"].startswith(INVENTED)]
        auctions = sum(face["kind"] == "auction" for face in own)
        needs_auctions = start.options.mode is moves.Mode.MANAGER
        is_whole = len(own) - auctions == DEALS and (auctions == AUCTIONS or not needs_auctions)
        return own if is_whole else ()

    def open_to(self, player: Player) -> list[Move]:
        layout = self._layout
        if layout.phase is Phase.SEARCH:
            return open_moves.searching(layout, player, self._items_of(player))
        if player not in self._deciding():
            return [Ready(player=player)] * (player in self._looking())
        if layout.phase is Phase.PREPARE:
            return [*open_moves.powers(layout, player), Skip(player=player)]
        if offers.over_the_cap(layout):
            return open_moves.discards(layout, player)
        last = Skip if self._doubling() else StopTrading
        return [*open_moves.sales(layout, player), last(player=player)]

    def take(self, move: Move, answer: Answer) -> None:
        if type(move) not in map(type, self.open_to(move.player)):
            raise NotOpen
        if isinstance(move, Mark | TakeAToken):
            self._queue(move, answer)
            return
        if isinstance(move, Ready):
            self._has_looked(move.player)
            return
        if not isinstance(move, PutBack):  # Several players may be discarding at once.
            self.require_current(answer)
        elif len(self._layout.pickers[move.player].held) - len(move.tiles) != MOST_HELD:
            raise NotOpen("Put back just enough tiles to keep five.")
        self._make(move)

    def timers(self) -> Iterator[Timer]:
        layout, since = self._layout, max(self.since, self.memory.skipped_at)
        if layout.phase is Phase.SEARCH:
            yield from self._in_the_search()
        elif layout.phase is Phase.IDLE:
            yield Timer(since + self.pause(_BETWEEN_ROUNDS) * bool(layout.round), self._lay_out)
        elif deciding := self._deciding():
            yield from (self._decision(player, since) for player in deciding)
        elif looking := self._looking():
            yield from (self._look(player, since) for player in looking)
        else:
            since = max(since, self.memory.looked_at)
            yield Timer(since + self.pause(_BEFORE_THE_SEARCH), self._start_the_search)

    @property
    def nobody_waits(self) -> bool:
        layout, people = self._layout, {p for p in self.players if not self.sitter(p).bot}
        only_bots_search = people and people <= set(layout.now.tokens) < set(self.players)
        return layout.phase is Phase.SEARCH and bool(only_bots_search)

    def view(self) -> Json:
        layout, searching = self._layout, self._layout.phase is Phase.SEARCH
        wrong = ((self.players[who].label, tile, spot) for who, tile, spot in self.memory.wrong)
        return {
            **self._table.view(),
            **dealt_views.of_the_table(layout),
            "invented": self._invented and not layout.intern,
            "deciding": [player.label for player in self._deciding()],
            "looking": [player.label for player in self._looking()],
            "ends": self._search_ends() if searching else None,
            "wrong": [{"player": who, "tile": tile, "spot": spot} for who, tile, spot in wrong],
        }

    def own_view(self, player: Player) -> Json:
        return dealt_views.of_a_seat(self._layout, self.seed, player)

    def _deciding(self) -> list[Player]:
        """Lists those for whom the table waits, outside the search."""
        layout = self._layout
        if layout.phase is Phase.PREPARE:
            undecided = (p for p in layout.now.last_tokens if p.index not in self.memory.skipped)
            return [player for player in undecided if open_moves.powers(layout, player)][:1]
        if layout.phase is not Phase.TRADE:
            return []
        over_the_cap = [picker.player for picker in offers.over_the_cap(layout)]
        return over_the_cap or [self._doubling() or layout.now.waiting[0]]

    def _looking(self) -> list[Player]:
        """Lists the people who still study the table, once every power has been decided."""
        if self._layout.phase is not Phase.PREPARE or self._deciding():
            return []
        people = (player for player in self.players if not self.sitter(player).bot)
        return [player for player in people if player.index not in self.memory.looked]

    def _look(self, player: Player, since: int) -> Timer:
        looked = partial(self._has_looked, player)
        if self.state.pace < 1:  # Nobody is held to a time that the pace has shortened.
            return Timer(since + self.pause(TO_LOOK) // 10, looked)
        return self.waiting_for(player, since, TO_LOOK, looked)

    def _has_looked(self, player: Player) -> None:
        self.memory.looked.append(player.index)
        self.memory.looked_at = self.now

    def _doubling(self) -> Player | None:
        layout, player = self._layout, self._layout.now.may_double
        if not player or self.memory.no_double_after == self.latest:
            return None
        may = layout.pickers[player].double_deals and open_moves.sales(layout, player)
        return player if may else None

    def _decision(self, player: Player, since: int) -> Timer:
        choices = self.open_to(player)
        if self.sitter(player).bot:
            uses = [move for move in choices if isinstance(move, Use)]
            choice = self.seed.pick(uses or choices[:1], f"choice {self.latest}")
            return Timer(since + self.paced(_A_BOTS_TURN), partial(self._make, choice))
        if choices == [StopTrading(player=player)]:
            return Timer(since + self.pause(2 * _A_BOTS_TURN), partial(self._make, choices[0]))
        return self.waiting_for(player, since, TO_DECIDE, partial(self._make, choices[-1], True))

    def _make(self, move: Move, automatic: bool = False) -> None:
        layout, player = self._layout, move.player
        match move:
            case Use():
                self.record(self._special(move))
            case Sell():
                bought_an_auction = isinstance(layout.cards.get(move.card), Auction)
                refill = next(iter(self.deal.cards(layout.auctions, bought_an_auction)), None)
                assert refill is None or isinstance(refill, Auction)
                double = self._doubling() is player
                self.record(
                    moves.Trade(
                        player=player,
                        card=move.card,
                        tiles=move.tiles,
                        refill=refill,
                        double=double,
                    )
                )
            case PutBack():
                self.record(moves.Discard(player=player, tiles=move.tiles), automatic)
            case StopTrading():
                self.record(moves.Pass(player=player), automatic)
            case Skip() if layout.phase is Phase.PREPARE:
                self.memory.skipped.append(player.index)
                self.memory.skipped_at = self.now
            case Skip():
                self.memory.no_double_after, self.memory.skipped_at = self.latest, self.now

    def _special(self, use: Use) -> moves.Special:
        layout = self._layout
        out = [layout.cards[id] for id in use.cards_out if id in layout.cards]
        decks = (layout.deals, layout.auctions)
        return moves.Special(
            player=use.player,
            card=use.card,
            tile=use.tile,
            target=use.target,
            tiles_out=use.tiles_out,
            cards_out=use.cards_out,
            tiles_in=self.deal.tiles(len(use.tiles_out), use.tiles_out),
            cards_in=[
                card for deck in decks for card in self.deal.cards(deck, layout.count(deck, out))
            ],
        )

    def _lay_out(self) -> None:
        layout, deal = self._layout, self.deal
        decks = (layout.deals, layout.auctions)
        cards = [
            card for deck in decks for card in deal.cards(deck, offers.missing_cards(layout, deck))
        ]
        tiles = deal.tiles(layout.full_tiles - len(layout.tiles))
        self.record(moves.Round(tiles=tiles, cards=cards, pictures=deal.pictures()))
        self.memory.skipped, self.memory.looked, self.memory.wrong = [], [], []

    def _start_the_search(self) -> None:
        self.record(moves.Search())
        self.memory.search = self.latest, self.now
        self.memory.last_find, self.memory.moved = {}, {}

    def _search_ends(self) -> int:
        return self.memory.search[1] + 1000 * self._layout.seconds

    def _queue(self, move: Mark | TakeAToken, answer: Answer) -> None:
        if answer.seen < self.memory.search[0]:
            raise NotOpen
        sent = Sent(min(self.now, self.made_at(move.player, answer)), move.player.index)
        if isinstance(move, Mark):
            if not self._may_mark(move.player, move.tile) or sent.at > self._search_ends():
                raise NotOpen("That tile is taken, or you have no marker or time left.")
            if move.spot not in self._items_of(move.player):
                raise NotOpen("Your picture does not show that item.")
            if move.tile in open_moves.marked(self._layout, move.player):
                self._count_a_moved_marker(move.player)
            sent.tile, sent.spot = str(move.tile), str(move.spot)
        self.memory.sent.append(sent)

    def _count_a_moved_marker(self, player: Player) -> None:
        # Each is an event, and a full log would end the match while this player leads.
        if (moved := self.memory.moved.get(player.index, 0)) >= MOST_MARKERS_MOVED:
            raise NotOpen("You have moved your markers too often in this round.")
        self.memory.moved[player.index] = moved + 1

    def _may_mark(self, player: Player, tile: Tile) -> bool:
        return tile in open_moves.markable(self._layout, player)

    def _items_of(self, player: Player) -> list[Tile]:
        return [one.item for one in dealt_views.in_sight(self._layout, self.seed, player)[0]]

    def _in_the_search(self) -> Iterator[Timer]:
        layout, memory = self._layout, self.memory
        searchers = [player for player in self.players if player not in layout.now.tokens]
        if memory.sent:
            first = min(memory.sent, key=lambda sent: sent.at)
            others = [player for player in searchers if player.index != first.player]
            yield Timer(first.at + self.lag_of(others), partial(self._release, first))
        elif not searchers or (layout.intern and (layout.now.time_up or not layout.tiles)):
            yield Timer(self.since + self.pause(_BEFORE_THE_CHECK), self._check)
        if searchers and not (layout.now.time_up or memory.sent):
            yield Timer(
                self._search_ends() + self.lag_of(searchers), partial(self.record, moves.TimeUp())
            )
        for player in searchers:
            if self.sitter(player).bot:
                yield from self._bots_search(player)
            elif not layout.intern:
                yield self._token_for(player, searchers)

    def _token_for(self, player: Player, searchers: list[Player]) -> Timer:
        """Ends a search when time is up, or when none of the people who still search is there."""
        people = (one for one in searchers if not self.sitter(one).bot)
        at = max(self.gone_at(one, self.since) for one in people)
        at = min(at, self.since + TO_TAKE_A_TOKEN) if self._layout.now.time_up else at
        done = partial(self.record, moves.Done(player=player), True)
        return Timer(at, done, None if player in self._layout.now.claims else player)

    def _bots_search(self, player: Player) -> Iterator[Timer]:
        layout, memory = self._layout, self.memory
        if any(sent.player == player.index for sent in memory.sent):
            return
        if self._findable(player):
            last = memory.last_find.get(player.index, memory.search[1])
            what = f"finds {layout.round} {layout.now.claims.count(player)} {last}"
            at = last + self.paced(self.bot_takes(player, _BOT_FINDS, what))
            if at <= self._search_ends():
                yield Timer(at, partial(self._bot_finds, player, at))
        elif not layout.intern:
            done = partial(memory.sent.append, Sent(self.now, player.index))
            yield Timer(self.since + self.paced(_A_BOTS_TURN), done)

    def _findable(self, player: Player) -> list[Tile]:
        sought = open_moves.sought(self._layout, player)
        return sorted(set(sought).intersection(self._items_of(player))) if sought else []

    def _bot_finds(self, player: Player, at: int) -> None:
        what = f"bot {player.index} {self.latest}"
        tile = self.seed.pick(self._findable(player), f"{what} tile")
        slips = self.bot_slips(player, _MISTAKEN_PERCENT, what)
        spot = self.seed.pick(self._items_of(player), f"{what} spot") if slips else tile
        self.memory.last_find[player.index] = at
        self.memory.sent.append(Sent(at, player.index, str(tile), str(spot)))

    def _release(self, sent: Sent) -> None:
        """Plays a held move, which comes to nothing if a quicker player has taken the tile."""
        self.memory.sent.remove(sent)
        player = self.players[sent.player]
        if not (sent.tile and sent.spot):
            if TakeAToken(player=player) in self.open_to(player):
                self.record(moves.Done(player=player))
        elif self._may_mark(player, tile := Tile(sent.tile)):
            if tile in open_moves.marked(self._layout, player):
                self.record(moves.Move(player=player, tile=tile, spot=Spot(sent.spot)))
            else:
                ms = sent.at - self.memory.search[1]
                self.record(moves.Claim(player=player, tile=tile, spot=Spot(sent.spot), ms=ms))

    def _check(self) -> None:
        spots = self._layout.now.spots
        finds = [(p, tile) for p in self.players for tile in open_moves.marked(self._layout, p)]
        wrong = [(player, tile) for player, tile in finds if spots[tile] != tile]
        self.memory.wrong = [(player.index, str(tile), str(spots[tile])) for player, tile in wrong]
        self.record(moves.Check(wrong=[tile for _, tile in wrong]))
