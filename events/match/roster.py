"""Who plays a match. Each is one object, so they compare by identity."""

from collections.abc import Collection, Sequence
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
    formerly: Sequence[str] = ()
    """The labels that an amendment has replaced. An entry that was on its way may still use one."""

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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entrant) and other.player is self.player

    def __hash__(self) -> int:
        return hash(self.player)


class Newcomer(Entrant):
    """A player whom an amendment brings in. The roster that takes them gives them their index."""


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
        former = {fold(label): one for one in self._named for label in one.formerly}
        return former | {fold(one.label): one for one in self._named}

    def read(self, raw: object) -> N:
        if isinstance(raw, str) and (found := self.find(raw)):
            return found
        raise self.stranger(read_name(raw))

    def stranger(self, name: str) -> Malformed:
        return Malformed(
            "{name} is not in this match. Use one of: {names}.", name=name, names=self._named
        )


def distinct_labels(names: Sequence[str]) -> list[str]:
    """Namesakes at one table need labels of their own."""
    labels: dict[str, str] = {}
    for name in names:
        numbered = (f"{name[: limits.NAME_CHARACTERS - 5]} ({n})" for n in count(2))
        label = next(one for one in chain([name], numbered) if fold(one) not in labels)
        labels[fold(label)] = label
    return list(labels.values())


def stand_in(index: int, taken: Collection[str]) -> str:
    """Labels a player whose name is erased or withheld. `taken` holds the others', folded."""
    label = f"Player {index + 1}"
    while fold(label) in taken:
        label += "*"
    return label


class Roster:
    def __init__(
        self, players: Sequence[Player], hands: Sequence[str] = (), gone: Sequence[Player] = ()
    ) -> None:
        self.players, self.hands = list(players), hands
        self.gone = gone
        """Those whom an amendment has taken out. Earlier results and disputes still name them."""
        self.seats = [
            Seat(side * len(players) + p.index, f"{p}/{hand}", p)
            for side, hand in enumerate(hands)
            for p in players
        ] or [Seat(p.index, p.label, p) for p in players]
        self.player = Labels(self.players)
        self.seat = Labels(self.seats)

    @cached_property
    def by_index(self) -> dict[int, Player]:
        return {player.index: player for player in (*self.players, *self.gone)}

    def seats_of(self, seated: Sequence[Player]) -> list[Seat]:
        """Lists the seats clockwise, when the players sit in this order."""
        firsts, count = range(0, len(self.seats), len(self.players)), range(len(self.players))
        order = dict(zip(self.players, count, strict=True))
        return [self.seats[first + order[player]] for first in firsts for player in seated]

    def after(
        self, changes: Sequence[tuple[Player | None, Player | None]], hands: Sequence[str]
    ) -> "Roster":
        """Gives the roster once each pair's first has gone out, and its second has come in.

        It tells each newcomer their index. One who was taken out earlier gets theirs back.
        """
        seated, gone = {player.index: player for player in self.players}, list(self.gone)
        for out, new in changes:
            if out and new:
                new.index, new.formerly = out.index, (*out.formerly, out.label)
            elif new:
                if new.index < 0:
                    back = Labels(gone).find(new.label)
                    new.index = back.index if back else len(seated) + len(gone)
                gone = [player for player in gone if player.index != new.index]
            elif out:
                gone.append(seated.pop(out.index))
            if new:
                others = {fold(p.label) for p in seated.values() if p.index != new.index}
                new.label = new.label or stand_in(new.index, others)
                seated[new.index] = new
        roster = Roster(list(seated.values()), hands, gone)
        for seat in roster.seats:
            hand = seat.label.removeprefix(seat.player.label)
            seat.formerly = [label + hand for label in seat.player.formerly]
        return roster
