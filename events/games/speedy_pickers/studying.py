"""Where each player's money came from, for a match's story and a player's habits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from events.games.speedy_pickers.cards import AUCTION_PRICE, Auction, Face
from events.games.speedy_pickers.moves import Check, Claim, Mode, Trade
from events.games.speedy_pickers.scoring import Haul
from events.games.speedy_pickers.tables import MovesTable, ScoredTable
from events.match.game import Table
from events.match.play import Play


class Deal(NamedTuple):
    card: Face
    bonus: int
    """What an auction card's bonus came to in the end."""
    event: int | None
    """The trade. A score sheet does not say when it was."""
    round: int | None

    @property
    def worth(self) -> int:
        return self.card.pays + self.bonus

    @property
    def price(self) -> int:
        return AUCTION_PRICE if isinstance(self.card, Auction) else len(self.card.needs)


class Takings(NamedTuple):
    found: int
    deals: Sequence[Deal]
    wrong_finds: Sequence[int]
    """The check at which each was found out."""

    @property
    def money(self) -> int:
        return sum(deal.worth for deal in self.deals)

    @property
    def bonuses(self) -> int:
        return sum(deal.bonus for deal in self.deals)

    @property
    def unsold(self) -> int:
        return max(self.found - sum(deal.price for deal in self.deals), 0)


class Study(NamedTuple):
    mode: Mode
    takings: Mapping[int, Takings]
    """By each player's index."""


def study(plays: Iterable[tuple[int, Play, Table]], last: ScoredTable) -> Study | None:
    trades: dict[str, tuple[int, int]] = {}
    finders: dict[str, int] = {}
    wrong: defaultdict[int, list[int]] = defaultdict(list)
    for number, play, table in plays:
        if isinstance(play, Trade) and isinstance(table, MovesTable):
            trades[play.card] = number, table.layout.round
        elif isinstance(play, Claim):
            finders[play.tile] = play.player.index
        elif isinstance(play, Check):
            for tile in play.wrong:
                wrong[finders[tile]].append(number)

    def takings(haul: Haul) -> Takings:
        bonuses = {bonus.card: bonus.amount for bonus in haul.bonuses}
        deals = [
            Deal(card, bonuses.get(card.id, 0), *trades.get(card.id, (None, None)))
            for card in haul.cards
        ]
        return Takings(haul.found, deals, wrong[haul.player.index])

    hauls = [haul for player in last.players if (haul := last.haul(player))]
    return Study(last.mode, {one.player.index: takings(one) for one in hauls}) if hauls else None
