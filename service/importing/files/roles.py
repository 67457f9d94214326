"""What a column can hold, and the flags that state it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from events.refusals import Malformed

FINISHERS = ("finisher", "finishing_side")
NAMES = ("player", "partners", *FINISHERS)
OF_A_SEAT = ("place", "score", "winner", "side", "cards_left", "present", "absent", "tablelog_id")
NAMED_BY_THEIR_HEADERS = ("results", "one_match", "against")
NUMBERING = ("round", "table", "match")
_OF_A_MATCH = (*NUMBERING, "date", "game", "players", "opponent", "outcome", "draw")
ROLES = (*NAMES, *OF_A_SEAT, *NAMED_BY_THEIR_HEADERS, *_OF_A_MATCH, "lowest_wins", "ignore")
WITH_A_FLAG = ("match", "date", "round", "table", "game", "player", "place", "score", "winner")


class Role(NamedTuple):
    holds: str
    of: str = ""
    """The seat. Its columns have the same: any label, a finisher's place, or a player's name."""

    def __str__(self) -> str:
        return ":".join(filter(None, self))


class Statement(NamedTuple):
    column: str
    """Its header, its letter, or its number as in `#3`."""
    role: Role
    exact: bool = False
    """Otherwise the cells say whether a name is a pair, and what kind of result a result is."""
    lists_all: bool = False
    """Whether the players are only where the statements say."""


def read_statement(text: str) -> Statement:
    column, _, said = text.rpartition("=")
    holds, _, of = (part.strip() for part in said.partition(":"))
    role = Role(holds.lower().replace("-", "_"), of)
    if not column.strip() or role.holds not in ROLES:
        raise Malformed("Write a column, =, and one of: {roles}.", roles=ROLES)
    if role.holds in FINISHERS and not (of.isdecimal() and 0 < int(of[:4]) < 1000):
        raise Malformed("Say which place it is, as in {role}:1.", role=role.holds)
    return Statement(column.strip(), role, True, role.holds in ("player", "partners") and bool(of))


def statements(flags: Mapping[str, Any]) -> Iterator[Statement]:
    """Turns every flag that names a column into what `--column` would say. The last one stands."""
    for holds in WITH_A_FLAG:
        if column := flags.get(f"{holds}_column"):
            yield Statement(column, Role(holds), lists_all=holds == "player")
    for column in filter(None, map(str.strip, flags.get("player_columns", "").split(","))):
        yield Statement(column, Role("results"), lists_all=True)
    yield from (Statement(column, Role("results")) for column in flags.get("also_player", ()))
    seats: dict[str, str] = {}
    for seat in flags.get("seat", ()):
        name, _, result = (part.strip() for part in seat.partition(","))
        of = seats.setdefault(result or name, str(len(seats) + 1))
        yield Statement(name, Role("player", of), lists_all=True)
        yield from [Statement(result, Role("score", of))] if result else ()
    yield from (Statement(column, Role("ignore")) for column in flags.get("ignore", ()))
    yield from map(read_statement, flags.get("column", ()))


class Heading(NamedTuple):
    letter: str
    title: str
    name: str
    """What a flag can call the column."""
    role: Role
    stated: bool


class Layout(NamedTuple):
    """How a table was read, to show to the one who keeps it."""

    columns: Sequence[Heading]
    first_rows: Sequence[tuple[int, Sequence[str]]]
    has_stated_seats: bool
