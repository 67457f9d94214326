"""The list above each column of a file's preview, and the flags that its choices come to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from events.messages import Message, say
from service.importing.files import headers
from service.importing.files.model import Column, Layout, Problem

ROLES = {
    "player": say("Player"),
    "place": say("Place"),
    "score": say("Score"),
    "winner": say("Winner"),
    "match": say("Match number"),
    "date": say("Date"),
    "round": say("Round"),
    "table": say("Table"),
    "game": say("Game"),
    "results": say("One player's results"),
    "ignore": say("Not read"),
}
_ONLY_RECOGNISED = {
    "one_match": say("One match's results"),
    "cards_left": say("Cards left"),
    "finisher": say("Who took this place"),
    "present": say("Attendance"),
    "absent": say("Attendance"),
    "lowest_wins": say("The lowest score wins"),
    "tablelog_side": say("Side"),
    "tablelog_id": say("Player's id"),
}
_OF_A_SEAT = ("player", "place", "score")


class Pick(NamedTuple):
    """A column's role. As an option's value it is `chosen:score:Points`, or `seen:score:Points`."""

    how: str
    role: str
    column: str


class RoleList(NamedTuple):
    column: Column
    options: Sequence[tuple[str, Message]]
    value: str


def picks_in(values: Iterable[str]) -> list[Pick]:
    picks = (Pick(*parts) for value in values if len(parts := value.split(":", 2)) == 3)
    return [pick for pick in picks if pick.role in ROLES]


def as_flags(picks: Sequence[Pick]) -> tuple[dict[str, Any], list[Problem]]:
    # Several columns of players are seats, and take the columns of results in their order.
    chosen = [pick for pick in picks if pick.how == "chosen"]
    flags: dict[str, Any] = {
        "ignore": _columns(chosen, "ignore"),
        "also_player": _columns(chosen, "results"),
    }
    seen = [pick for pick in picks if pick.how == "seen"]
    seated = picks if _columns(seen, "player")[1:] and _columns(chosen, *_OF_A_SEAT) else chosen
    if len(names := _columns(seated, "player")) > 1:
        results = _columns(seated, "score") or _columns(seated, "place")
        seats = zip_longest(names, results[: len(names)])
        flags["seat"] = [",".join(filter(None, seat)) for seat in seats]
        flags |= {"order_by": "place"} if results and not _columns(seated, "score") else {}
        chosen = [pick for pick in chosen if pick.role not in _OF_A_SEAT]
    single = [pick for pick in chosen if pick.role in headers.ROLES]
    flags |= {f"{pick.role}_column": pick.column for pick in single}
    twice = (role for role, count in Counter(pick.role for pick in single).items() if count > 1)
    return flags, [
        Problem("", say("Several columns are set to “{to}”. Change all but one.", to=ROLES[role]))
        for role in twice
    ]


def _columns(picks: Iterable[Pick], *roles: str) -> list[str]:
    return [pick.column for pick in picks if pick.role in roles]


def from_flags(flags: Mapping[str, Any]) -> Iterator[Pick]:
    named = ((role, flags.get(f"{role}_column")) for role in headers.ROLES)
    yield from (Pick("chosen", role, column) for role, column in named if column)
    for flag, role in (("ignore", "ignore"), ("also_player", "results")):
        yield from (Pick("chosen", role, column) for column in flags.get(flag, ()))
    roles = ("player", "place" if flags.get("order_by") == "place" else "score")
    for seat in flags.get("seat", ()):
        yield from (Pick("chosen", *pair) for pair in zip(roles, seat.split(","), strict=False))


def role_lists(layout: Layout, picks: Iterable[Pick]) -> Iterator[RoleList]:
    titles = [column.title for column in layout.columns]
    chosen = {headers.column_called(titles, p.column): p.role for p in picks if p.how == "chosen"}
    by_match = any(column.role == "one_match" for column in layout.columns)
    labels = ROLES | ({"results": _ONLY_RECOGNISED["one_match"]} if by_match else {})
    for index, column in enumerate(layout.columns):
        name, role = _name_for(index, titles) or column.letter, column.role or "ignore"
        options = [(f"chosen:{one}:{name}", label) for one, label in labels.items()]
        if index in chosen:
            value, first = f"chosen:{chosen[index]}:{name}", ("", say("Automatic"))
        else:
            value = f"seen:{role}:{name}"
            first = (value, say("{to} (automatic)", to=(ROLES | _ONLY_RECOGNISED)[role]))
        yield RoleList(column, [first, *options], value)


def _name_for(index: int, titles: Sequence[str]) -> str | None:
    # A title still finds its column after another is put before it, and a letter does not.
    title = titles[index]
    plain = title.isprintable() and "," not in title and len(title) <= 100
    return title if plain and headers.column_called(titles, title) == index else None
