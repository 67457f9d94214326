"""Deals Speedy Pickers: lays out each round, and waits for each power and each trade."""

from collections.abc import Iterator, Sequence
from functools import partial

from events.dealing.dealer import Answer, Dealer, Move, NotOpen, Ready, Timer
from events.dealing.state import DealerState
from events.games.speedy_pickers import dealt_views, moves, offers, open_moves
from events.games.speedy_pickers.cards import AUCTIONS, DEALS, Auction
from events.games.speedy_pickers.deal import INVENTED, PickersDeal, read_faces
from events.games.speedy_pickers.dealt_memory import Memory
from events.games.speedy_pickers.dealt_search import A_BOTS_TURN, DealtSearch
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
from events.match.deal import Seed
from events.match.match import Match
from events.match.play import Start
from events.match.roster import Player
from events.messages import Json

TO_LOOK, TO_DECIDE = 45_000, 40_000
_BETWEEN_ROUNDS, _BEFORE_THE_SEARCH = 3_500, 1_500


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
        self._search = DealtSearch(self, table.layout)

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
            return open_moves.searching(layout, player, self._search.items_of(player))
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
            self._search.queue(move, answer)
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
            yield from self._search.timers()
        elif layout.phase is Phase.IDLE:
            yield Timer(since + self.pause(_BETWEEN_ROUNDS) * bool(layout.round), self._lay_out)
        elif deciding := self._deciding():
            yield from (self._decision(player, since) for player in deciding)
        elif looking := self._looking():
            yield from (self._look(player, since) for player in looking)
        else:
            since = max(since, self.memory.looked_at)
            yield Timer(since + self.pause(_BEFORE_THE_SEARCH), self._search.start)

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
            "ends": self._search.ends() if searching else None,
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
            return Timer(since + self.paced(A_BOTS_TURN), partial(self._make, choice))
        if choices == [StopTrading(player=player)]:
            return Timer(since + self.pause(2 * A_BOTS_TURN), partial(self._make, choices[0]))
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
