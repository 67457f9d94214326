"""Who plays a match. Each is one object for the whole match, so they compare by identity."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any, ClassVar, Generic, TypeVar

from events.match import limits
from events.match.values import Name, fold, read_name
from events.refusals import Malformed

# These are no dataclasses, because msgspec would decode those from objects and skip our readers.


class Named:
    """People write the label. The stored log holds the index, which a change of seats keeps."""

    schema: ClassVar[dict[str, Any]] = Name.schema

    def __init__(self, index: int, label: str) -> None:
        self.index = index
        self.label = label

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.index}: {self.label}>"


class Player(Named):
    def __init__(
        self, index: int, label: str, link: str | None = None, anonymous: bool = False
    ) -> None:
        super().__init__(index, label)
        self.anonymous = anonymous
        self.link = link
        """The id of the club's player. The store finds it where `start` gave none."""
        self.picked = link is not None
        """Whether `start` gave that id."""


class Seat(Named):
    """One of a player's places at the table. Most games give each player one."""

    def __init__(self, index: int, label: str, player: Player) -> None:
        super().__init__(index, label)
        self.player = player


class Entrant:
    """A player as `start` lists them, with more than a label."""

    schema: ClassVar[dict[str, Any]] = {
        "anyOf": [
            Name.schema,
            {
                "type": "object",
                "properties": {
                    "name": Name.schema,
                    "id": Name.schema,
                    "anonymous": {"type": "boolean"},
                },
                "required": ["name"],
                "additionalProperties": False,
            },
        ]
    }

    def __init__(self, player: Player) -> None:
        self.player = player


N = TypeVar("N", bound=Named)


class Labels(Generic[N]):
    """Finds players or seats by label, however it is spelt."""

    def __init__(self, named: Sequence[N]) -> None:
        self._named = named
        self._by_label = {one.label: one for one in named}
        self.exact = self._by_label.__getitem__
        """Raises KeyError unless it is spelt as in `start`."""

    def find(self, label: str) -> N | None:
        return self._by_label.get(label) or self._by_folded_label.get(fold(label))

    @cached_property
    def _by_folded_label(self) -> dict[str, N]:
        return {fold(one.label): one for one in self._named}

    def read(self, raw: object) -> N:
        if isinstance(raw, str) and (found := self.find(raw)):
            return found
        raise Malformed(
            "{name} is not in this match. Use one of: {names}.",
            name=read_name(raw),
            names=self._named,
        )


def distinct_labels(names: Sequence[str]) -> list[str]:
    """Namesakes at one table need labels of their own."""
    labels: dict[str, str] = {}
    for name in names:
        numbered = (f"{name[: limits.NAME_CHARACTERS - 5]} ({n})" for n in count(2))
        label = next(one for one in chain([name], numbered) if fold(one) not in labels)
        labels[fold(label)] = label
    return list(labels.values())


class Roster:
    def __init__(self, players: Sequence[Player], hands: Sequence[str] = ()) -> None:
        self.players = list(players)
        places = [(f"{p}/{hand}", p) for hand in hands for p in players]
        places = places or [(p.label, p) for p in players]
        self.seats = [Seat(index, label, p) for index, (label, p) in enumerate(places)]
        self.player = Labels(self.players)
        self.seat = Labels(self.seats)

    def seats_of(self, seated: Sequence[Player]) -> list[Seat]:
        """Lists the seats clockwise, when the players sit in this order."""
        firsts = range(0, len(self.seats), len(self.players))
        return [self.seats[first + player.index] for first in firsts for player in seated]
