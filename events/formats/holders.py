"""Who has held each seat of a stored match, read from its leaves with no replay."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

is_an_amendment = re.compile(b'{"amends":{').search
"""Looks at the bytes of a leaf, or of its event. Quotes inside a text are escaped."""


class Holder(NamedTuple):
    seat: int
    """The player's index."""
    label: str
    """Its salted hash."""
    link: str | None


def amendments_in(leaves: Iterable[bytes]) -> list[dict[str, Any]]:
    """Takes leaves, or their events."""
    found = map(msgspec.json.decode, filter(is_an_amendment, leaves))
    return [one.get("event", one)["amends"] for one in found]


def holders(first: dict[str, Any], amendments: Iterable[dict[str, Any]]) -> list[Holder]:
    return [*first_holders(first), *later_holders(amendments)]


def first_holders(first: dict[str, Any]) -> Iterator[Holder]:
    return (Holder(n, one["label"], one.get("link")) for n, one in enumerate(first["roster"]))


def later_holders(amendments: Iterable[dict[str, Any]]) -> Iterator[Holder]:
    entries = (change["in"] for change in _changes(amendments) if "in" in change)
    return (Holder(one["index"], one["label"], one.get("link")) for one in entries)


def taken_out(amendments: Iterable[dict[str, Any]]) -> set[int]:
    """Finds the seats that nobody holds any more."""
    is_empty = {
        change["in"]["index"] if "in" in change else change["out"]: "in" not in change
        for change in _changes(amendments)
    }
    return {seat for seat, empty in is_empty.items() if empty}


def _changes(amendments: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (change for one in amendments for change in one.get("players", ()))
