"""A match of Speedy Pickers, move by move or from score sheets."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from events.games.speedy_pickers import moves, powers, preparing, rules, searching, trading
from events.games.speedy_pickers.cards import AUCTION_PRICE, Auction
from events.games.speedy_pickers.layout import MOST_HELD, Layout, Phase
from events.games.speedy_pickers.moves import Mode, PickersStart, Sheet
from events.games.speedy_pickers.scoring import Haul
from events.match.game import Bonus, Standing, Table, not_at_this_detail
from events.match.play import Detail, Play
from events.match.roster import Player, Roster
from events.match.rules import Notes

MOVES: Mapping[type[Play], Callable[[Layout, Any], None]] = {
    moves.Round: preparing.begin_round,
    moves.Special: powers.use_power,
    moves.Search: searching.search,
    moves.Claim: searching.claim,
    moves.Move: searching.move,
    moves.Done: searching.done,
    moves.TimeUp: searching.time_up,
    moves.Discard: searching.discard,
    moves.Check: searching.check,
    moves.Trade: trading.trade,
    moves.Pass: trading.pass_,
}


class ScoredTable(Table):
    def __init__(self, start: PickersStart) -> None:
        self.players = start.seated
        self.mode = start.options.mode

    @abstractmethod
    def haul(self, player: Player) -> Haul | None:
        """Gives what a player has, or None while the log cannot score the match."""

    def so_far(self, player: Player) -> Haul | None:
        """Gives what a player has, also while the others' sheets are not in."""
        return self.haul(player)

    def _hauls(self) -> list[Haul]:
        return [haul for player in self.players if (haul := self.haul(player))]

    def standings(self) -> list[Standing] | None:
        return [haul.standing(self.mode) for haul in self._hauls()] or None

    def tallies(self, player: Player) -> dict[str, Any]:
        return haul.tallies() if (haul := self.haul(player)) else {}

    def bonuses(self) -> list[Bonus]:
        return [bonus for haul in self._hauls() for bonus in haul.bonuses]


class MovesTable(ScoredTable):
    def __init__(self, start: PickersStart, notes: Notes) -> None:
        super().__init__(start)
        self.layout = Layout(start, notes)
        self._start = start
        self._scored: dict[Player, Haul] = {}

    def play(self, event: Play) -> None:
        if not (move := MOVES.get(type(event))):
            raise not_at_this_detail(event, Detail.MOVES)
        move(self.layout, event)
        self._scored.clear()
        if self.layout.over:
            self.end()

    def after_a_gap(self) -> "SheetsTable":
        return SheetsTable(self._start, self.layout.notes)

    def as_they_say(self, event: Play, player: Player) -> list[Play] | None:
        # Whoever disputes another's find says that they found it first.
        if isinstance(event, moves.Claim) and event.player is not player:
            return [moves.Claim(player=player, tile=event.tile, at=event.at)]
        return None

    def end(self) -> None:
        super().end()
        self.layout.phase = Phase.OVER
        for picker in self.layout.pickers.values():
            self.layout.put_back(picker.reserved, picker.reserved)

    def haul(self, player: Player) -> Haul:
        if player not in self._scored:
            self._scored[player] = self.layout.pickers[player].haul()
        return self._scored[player]

    def view(self) -> dict[str, Any]:
        layout, pickers = self.layout, self.layout.pickers.values()
        return {
            "round": layout.round,
            "phase": str(layout.phase),
            "next": layout.now.waiting[0].label if layout.phase is Phase.TRADE else None,
            "tiles": sorted(map(str, layout.tiles)),
            "cards": sorted(map(str, layout.cards)),
            "held": {p.player.label: sorted(map(str, p.held)) for p in pickers},
            "reserved": {p.player.label: sorted(map(str, p.reserved)) for p in pickers},
        }


class SheetsTable(ScoredTable):
    def __init__(self, start: PickersStart, notes: Notes) -> None:
        super().__init__(start)
        self._notes = notes
        self._sheets: dict[Player, Haul] = {}

    def play(self, event: Play) -> None:
        if not isinstance(event, Sheet):
            raise not_at_this_detail(event, Detail.SUMMARY)
        if event.player in self._sheets:
            raise rules.PHASE.refuse("{player} handed in a second sheet", player=event.player)
        if self.mode is not Mode.INTERN:
            self._check_sheet(event)
        self._sheets[event.player] = Haul.on_a_sheet(event)
        self.ended = len(self._sheets) == len(self.players)

    def _check_sheet(self, sheet: Sheet) -> None:
        left = Counter(sheet.tiles)
        auctions = 0
        for card in sheet.cards:
            if isinstance(card, Auction):
                auctions += 1
            else:
                left.subtract(card.needs)
        triples = sum(count // AUCTION_PRICE for count in left.values())
        if min(left.values(), default=0) < 0 or triples < auctions:
            self._notes.flag(
                rules.SHEET, "{player}'s tiles cannot have paid for the cards", player=sheet.player
            )
        elif (unsold := left.total() - auctions * AUCTION_PRICE) > MOST_HELD:
            self._notes.flag(
                rules.SHEET, "{player} has {count} tiles unsold", player=sheet.player, count=unsold
            )
        elif auctions and self.mode is not Mode.MANAGER:
            self._notes.flag(
                rules.SHEET,
                "{player} has an auction card, which only manager mode uses",
                since=2,
                player=sheet.player,
            )

    def so_far(self, player: Player) -> Haul | None:
        return self._sheets.get(player)

    def haul(self, player: Player) -> Haul | None:
        return self._sheets[player] if len(self._sheets) == len(self.players) else None


def set_up(start: PickersStart, roster: Roster, notes: Notes) -> Table:
    return (SheetsTable if start.detail is Detail.SUMMARY else MovesTable)(start, notes)
