"""A club's box of cards: how much of it is in, and who its collectors are."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from events.games.speedy_pickers.cards import AUCTIONS, DEALS
from events.games.speedy_pickers.deal import INVENTED
from events.match.values import fold
from events.messages import Json, Message, say
from service.importing.files.lookalikes import lookalikes
from service.pages.games.speedy_pickers.drawing import collector_name, collector_of


class Count(NamedTuple):
    deals: int
    auctions: int
    all_deals: int = DEALS
    all_auctions: int = AUCTIONS


def _own(faces: Collection[Json]) -> list[Json]:
    return [face for face in faces if not face.get("id", "").startswith(INVENTED)]


def count(faces: Collection[Json]) -> Count:
    auctions = sum(face["kind"] == "auction" for face in _own(faces))
    return Count(len(_own(faces)) - auctions, auctions)


def collectors(faces: Collection[Json]) -> list[str]:
    names = map(collector_of, _own(faces))
    return list(dict.fromkeys(map(fold, filter(None, names))))


def doubts(new: Sequence[Json], held: Collection[Json]) -> Iterator[Message]:
    """Asks about a collector who is one slip from another, because a bonus counts only one."""
    known = collectors(held)
    for name, like in lookalikes((n for n in collectors(new) if n not in known), known).items():
        yield say(
            "{like} is a collector already, and {name} would be another. "
            "A bonus for one does not count the other's cards.",
            like=collector_name(like[0]),
            name=collector_name(name),
        )
