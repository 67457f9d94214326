"""The faces of cards. No card list is published, so the log carries each face."""

from typing import Annotated

from msgspec import Meta

from events.games.speedy_pickers.tiles import Category
from events.match.play import Part
from events.match.values import Choice, Word
from events.refusals import require_distinct

DEALS = 76
AUCTIONS = 24

Money = Annotated[int, Meta(ge=0, le=1_000_000)]


class Power(Choice):
    RESERVE = "reserve", "보관"
    CLOTH = "cloth", "시야 방해"
    FOCUS = "focus", "집중력 상승"
    SWAP = "swap", "카드 교환"
    DOUBLE = "double", "이중 거래"
    UPSIDE_DOWN = "upside-down", "거꾸로"
    STAND = "stand", "일어서!"


class Offer(Part, tag_field="kind"):
    """An auction card's bonus. `amount` is what it pays each time that it is met."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class AllBonus(Offer, tag="all"):
    amount: Money = 40


class CollectorBonus(Offer, tag="collector"):
    collector: Word
    amount: Money


class OnlineBonus(Offer, tag="online"):
    amount: Money = 20


class OnlineCollectorBonus(Offer, tag="online-collector"):
    collector: Word
    amount: Money = 30


class PairBonus(Offer, tag="pair"):
    categories: tuple[Category, Category]
    amount: Money = 20

    def __post_init__(self) -> None:
        require_distinct(self.categories, "categories")


class SingleBonus(Offer, tag="single"):
    category: Category
    amount: Money = 10


class Card(Part, tag_field="kind"):
    id: Word
    pays: Money


class Collector(Card, tag="collector"):
    collector: Word
    needs: list[Category]


class Online(Card, tag="online"):
    collector: Word | None = None
    needs: list[Category]
    power: Power


class Auction(Card, tag="auction"):
    """Costs any three tiles of one category."""

    bonus: AllBonus | CollectorBonus | OnlineBonus | OnlineCollectorBonus | PairBonus | SingleBonus


Face = Collector | Online | Auction
AUCTION_PRICE = 3
