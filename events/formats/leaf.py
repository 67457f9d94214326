"""Events as the log stores and hashes them: players by index, and personal text by salted hash.

The bytes are RFC 8785 canonical JSON. Sorted msgspec output is that, provided that keys stay ASCII
and numbers stay whole and below 2^53, which is why scores are stored as text.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from typing import Any, Generic, Literal, Self, TypeVar

import msgspec

from events.club.events import ClubEvent
from events.formats import first_format
from events.formats.amendments import Lineup, as_it_stands
from events.formats.holders import is_an_amendment
from events.formats.types import Values, any_event
from events.games import game_called
from events.match.game import Game
from events.match.match import Match
from events.match.play import Event
from events.match.roster import Entrant, N, Named, Newcomer, Player, Roster, Seat, stand_in
from events.match.rules import RULES_VERSION
from events.match.values import Score, Text, fold

ERASED = Text("[erased]")

E = TypeVar("E")

_VALUES = Values(lambda kind: kind)
_CANONICAL = msgspec.json.Encoder(order="sorted")

canonical = _CANONICAL.encode


def leaf_hash(leaf: bytes) -> bytes:
    """Hashes a leaf as RFC 6962 does."""
    return sha256(b"\0" + leaf).digest()


def leaf_form(stamp: Mapping[str, Any]) -> bytes:
    """Leaves that share a stamp: `form % (event, number, position)` is one of them."""
    gaps = {"event": b"\0s", "number": b"\0d", "position": b"\0d"}  # JSON holds no bare NUL.
    form = canonical({**stamp, **{key: msgspec.Raw(gap) for key, gap in gaps.items()}})
    return form.replace(b"%", b"%%").replace(b"\0", b"%")


def text_hash(salt: bytes, text: str) -> str:
    return sha256(salt + text.encode()).hexdigest()


@dataclass(slots=True)
class LeafWriter:
    conceal: Callable[[str], str]
    """Keeps a personal text elsewhere, and returns its salted hash."""

    def events(self, events: Iterable[msgspec.Struct]) -> Iterable[bytes]:
        """Writes the part of each leaf that does not depend on its place in the log."""
        plain = msgspec.to_builtins(list(events), enc_hook=self._value, str_keys=True)
        return map(canonical, plain)

    def opening(self, game: Game, roster: Roster) -> dict[str, Any]:
        """Adds what event 1 holds besides. A game may be given rules later, so it names today's."""
        entries = list(map(self._entry, roster.players))
        return {"roster": entries, "game": game.name, "rules": RULES_VERSION}

    def _entry(self, player: Player) -> Any:
        return msgspec.to_builtins(_Entry(self.conceal(player.label), player.link, player.picked))

    def _value(self, value: object) -> object:
        if isinstance(value, Named):
            return value.index
        if isinstance(value, str):
            return self.conceal(value) if isinstance(value, Text) else str(value)
        if isinstance(value, Score):
            return str(value)
        if isinstance(value, Newcomer):
            return self._entry(value.player) | {"index": value.player.index}
        if isinstance(value, Entrant):
            return value.player.index
        if isinstance(value, dict):
            return dict(value)
        raise NotImplementedError(type(value))


class _Entry(msgspec.Struct, omit_defaults=True):
    label: str
    link: str | None = None
    """None for an anonymous player."""
    picked: bool = False

    def player(self, index: int, label: str) -> Player:
        player = Player(index, label, self.link, anonymous=self.link is None)
        player.picked = self.picked
        return player


class _Start(msgspec.Struct):
    options: dict[str, Any] = {}


class _FirstLeaf(msgspec.Struct):
    event: _Start
    game: str
    roster: list[_Entry]


class Leaf(msgspec.Struct, Generic[E]):
    event: E
    format: Literal[1, 2]
    number: int
    position: int
    recorder: str
    role: str
    time: int
    """Milliseconds since 1970."""


class _Unstamped(msgspec.Struct, Generic[E], gc=False):
    event: E
    format: Literal[1, 2]
    number: int


class OutOfOrder(ValueError):
    """A stream's events are not numbered one after another, so no replay of them can be right."""


def require_numbered(leaves: Sequence[Leaf[Any] | _Unstamped[Any]], first: int = 1) -> None:
    if (numbers := [leaf.number for leaf in leaves]) != list(range(first, first + len(leaves))):
        due, found = next(pair for pair in enumerate(numbers, first) if pair[0] != pair[1])
        raise OutOfOrder(f"Event {due} was due, and event {found} came. Run `tablelog check`.")


@cache
def _holding(kind: Any, game: Game) -> Any:
    return kind[any_event(game)]


def revealer(texts: Mapping[str, str]) -> Callable[[str], Text]:
    return lambda digest: Text(texts[digest]) if digest in texts else ERASED


def club_leaf_reader(texts: Mapping[str, str]) -> Callable[[bytes], Leaf[ClubEvent]]:
    hook = _VALUES.hook({Text: revealer(texts)})
    return msgspec.json.Decoder(Leaf[ClubEvent], dec_hook=hook).decode


class LeafReader:
    """Reads the leaves of one match, from where it had this lineup. `texts` are by hash."""

    def __init__(self, lineup: Lineup, texts: Mapping[str, str]) -> None:
        self.lineup, self._texts, roster = lineup, texts, lineup.roster
        player = _by_index([*roster.players, *roster.gone])
        self._hook = _VALUES.hook(
            {
                Player: player,
                Seat: _by_index(roster.seats),
                Entrant: lambda index: Entrant(player(index)),
                Newcomer: partial(_newcomer, texts),
                Text: revealer(texts),
            }
        )

    @classmethod
    def of(cls, first: bytes, texts: Mapping[str, str]) -> Self:
        """Makes the reader for the match that begins with this leaf."""
        opening = msgspec.json.decode(first, type=_FirstLeaf)
        game, players = game_called(opening.game), list(_players(opening.roster, texts))
        return cls(Lineup(game, Roster(players, game.hands(opening.event.options))), texts)

    def read(self, leaves: Sequence[bytes]) -> list[Leaf[Event]]:
        """Reads events as they were recorded. No amendment before the last may be left out."""
        return self._decode(Leaf, leaves)

    def match(self, leaves: Sequence[bytes]) -> Match:
        return self.replay(self._decode(_Unstamped, leaves))

    def replay(self, decoded: Sequence[Leaf[Event]]) -> Match:
        """Replays leaves that `read` has given."""
        require_numbered(decoded)
        return as_it_stands(self.lineup, [leaf.event for leaf in decoded])

    def _decode(self, kind: type, leaves: Sequence[bytes]) -> list[Any]:
        decoder = msgspec.json.Decoder(_holding(kind, self.lineup.game), dec_hook=self._hook)
        amending = next(filter(is_an_amendment, leaves), None)
        own = leaves[: leaves.index(amending) + 1] if amending else leaves
        decoded = list(map(decoder.decode, own))
        for leaf in [leaf for leaf in decoded if leaf.event.id and leaf.format == 1]:
            leaf.event = first_format.with_its_fields(leaf.event)
        if not amending:
            return decoded
        later = LeafReader(self.lineup.after(decoded[-1].event.amends), self._texts)
        return decoded + later._decode(kind, leaves[len(own) :])


def _newcomer(texts: Mapping[str, str], stored: dict[str, Any]) -> Newcomer:
    entry = msgspec.convert(stored, _Entry)
    return Newcomer(entry.player(stored["index"], texts.get(entry.label, "")))


def _by_index(named: Sequence[N]) -> Callable[[int | str], N]:
    # As a key of a JSON object, an index is text.
    return {key: one for one in named for key in (one.index, str(one.index))}.__getitem__


def replay(leaves: Sequence[bytes], texts: Mapping[str, str]) -> Match:
    return LeafReader.of(leaves[0], texts).match(leaves)


def _players(entries: list[_Entry], texts: Mapping[str, str]) -> Iterable[Player]:
    taken = {fold(texts[entry.label]) for entry in entries if entry.label in texts}
    for index, entry in enumerate(entries):
        yield entry.player(index, texts.get(entry.label) or stand_in(index, taken))
