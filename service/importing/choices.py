"""What a league remembers about reading its file, so that next week asks nothing twice."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from events.club.state import ClubState
from events.match.values import Text
from service.importing.files.model import BadFile, Options, Reading

Flags = dict[str, Any]

_EITHER = ({"lowest_wins", "highest_wins"}, {"player_columns", "also_player", "seat"})


class Choices(msgspec.Struct, omit_defaults=True):
    flags: Flags = {}
    players: dict[str, str] = {}
    """The id of the club's player who is meant by a name in the file."""
    titles: list[str] = []
    """The header of the file that these choices were made for."""
    left_out: int = 0
    names: list[str] = []
    """What the club calls the players who are meant. Erasure finds a misspelling by these."""

    @classmethod
    def of(cls, book: ClubState, league_id: str | None) -> "Choices":
        with suppress(msgspec.DecodeError):  # An erasure takes the text if it holds the name.
            return msgspec.json.decode(book.choices.get(league_id or "", "{}").encode(), type=cls)
        return cls()

    def as_text(self) -> Text:
        return Text(msgspec.json.encode(self, order="sorted").decode())

    def fit(self, reading: Reading) -> bool:
        """A further column is harmless, unless the players' columns were listed one by one."""
        was, now = set(self.titles), set(_titles(reading))
        listed = "player_columns" in self.flags or "seat" in self.flags
        return was == now if listed or not was else was <= now


def read_as_chosen(
    read: Callable[[Flags], Reading], given: Mapping[str, Any], kept: Choices
) -> tuple[Reading, Choices]:
    """What is given stands over what was kept, and what was kept holds only for a file like it."""
    flags = {name: value for name, value in given.items() if value and Options.takes(name)}
    overridden = {name for group in _EITHER if group & flags.keys() for name in group}
    both = {name: value for name, value in kept.flags.items() if name not in overridden} | flags
    reading = None
    if both != flags:
        with suppress(BadFile):
            reading = read(both)
    if not reading or not kept.fit(reading):
        reading = read(both := flags)
    elif "leave_out" not in flags and _left_out(reading) > kept.left_out:
        reading = read(both := {name: both[name] for name in both.keys() - {"leave_out"}})
    titles = _titles(reading) if both else []
    return reading, Choices(both, kept.players, titles, _left_out(reading) if both else 0)


def _titles(reading: Reading) -> list[str]:
    return [column.title for column in reading.layout.columns] if reading.layout else []


def _left_out(reading: Reading) -> int:
    return sum(reading.skipped[why] for why in reading.first_skipped) if reading.layout else 0
