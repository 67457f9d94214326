"""What a player's tiles and cards are worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, assert_never

from events.games.speedy_pickers import cards
from events.games.speedy_pickers.cards import Auction, Collector, Face, Online
from events.games.speedy_pickers.moves import Mode, Sheet
from events.games.speedy_pickers.tiles import Category
from events.match.game import Bonus, Standing
from events.match.roster import Player
from events.messages import Message, say

Earned = tuple[int, list[str], list[str], Message]
"""How many times, by which tiles and cards, and what for."""


@dataclass(frozen=True)
class Haul:
    """A player's tiles by category, sold or not, and their cards in the order obtained."""

    player: Player
    tiles: Mapping[Category, Sequence[str]]
    cards: Sequence[Face]

    @classmethod
    def on_a_sheet(cls, sheet: Sheet) -> Self:
        # A sheet does not name its tiles, so each goes by its category.
        tiles = {category: [category] * sheet.tiles.get(category, 0) for category in Category}
        return cls(sheet.player, tiles, sheet.cards)

    @property
    def found(self) -> int:
        return sum(map(len, self.tiles.values()))

    @property
    def income(self) -> int:
        return sum(card.pays for card in self.cards)

    @cached_property
    def bonuses(self) -> list[Bonus]:
        return [self._bonus(card) for card in self.cards if isinstance(card, Auction)]

    def standing(self, mode: Mode) -> Standing:
        money = self.income + sum(bonus.amount for bonus in self.bonuses)
        score = self.found if mode is Mode.INTERN else money
        return Standing(self.player, score, tie_break=-self.found)

    def tallies(self) -> dict[str, Any]:
        bonuses = self.bonuses
        return {
            "found": self.found,
            "income": self.income,
            "bonus": sum(bonus.amount for bonus in bonuses),
            "bonuses": [{"card": b.card, "times": b.times, "amount": b.amount} for b in bonuses],
        }

    def _bonus(self, card: Auction) -> Bonus:
        offer = card.bonus
        times, tiles, earners, what = self._earned(card)
        working = say(
            "{each} for each {what}: {times} x {each} = {amount}",
            each=offer.amount,
            what=what,
            times=times,
            amount=times * offer.amount,
        )
        return Bonus(
            self.player, str(card.id), offer.kind, times, offer.amount, tiles, earners, working
        )

    def _earned(self, card: Auction) -> Earned:
        match offer := card.bonus:
            case cards.AllBonus():
                return self._sets(list(Category), say("set of all four categories"))
            case cards.PairBonus(categories=(one, other)):
                return self._sets([one, other], say("pair of {a} and {b}", a=one, b=other))
            case cards.SingleBonus(category=category):
                return self._sets([category], say("{category} tile", category=category))
            case cards.CollectorBonus(collector=name):
                return self._deals(Collector, name, say("collector card of {name}", name=name))
            case cards.OnlineCollectorBonus(collector=name):
                return self._deals(Online, name, say("online card of {name}", name=name))
            case cards.OnlineBonus():
                return self._deals(Online, None, say("online card"))
            case _:
                assert_never(offer)

    def _sets(self, categories: Sequence[Category], what: Message) -> Earned:
        times = min(len(self.tiles[category]) for category in categories)
        tiles = [str(tile) for category in categories for tile in self.tiles[category][:times]]
        return times, tiles, [], what

    def _deals(self, kind: type[Collector | Online], name: str | None, what: Message) -> Earned:
        ids = [str(c.id) for c in self.cards if isinstance(c, kind) and name in (None, c.collector)]
        return len(ids), [], ids, what
