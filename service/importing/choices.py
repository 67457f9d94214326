"""What a league remembers about reading its files, so that next week asks nothing twice."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from events.club.state import ClubState
from events.club.versions import Source
from events.match.values import Text, fold
from events.messages import say
from service.importing.files.model import BadFile, Options, Problem, Reading

Flags = dict[str, Any]

UNNAMED = "An upload"
"""Uploads without a name may have nothing in common, so no way to read them is remembered."""

_EITHER = (
    {"lowest_wins", "highest_wins"},
    {"player_columns", "also_player", "seat"},
    {"header_row", "no_header"},
)


class Choices(msgspec.Struct, omit_defaults=True):
    flags: Flags = {}
    players: dict[str, str] = {}
    """The id of the club's player who is meant by a name in the file."""
    names: list[str] = []
    """What the club calls the players who are meant. Erasure finds a misspelling by these."""
    titles: list[str] = []
    """The marks of the header that these choices were made for."""
    other_sheets: list[str] = []
    """The marks of the sheets that were passed over."""
    first_day: str | None = None
    left_out: int = 0

    @classmethod
    def of(cls, club: ClubState, league_id: str | None, name: str | None) -> "Choices":
        """Gives those kept for this file, or with None the latest. Names hold for every file."""
        kept = {file: text for (id, file), text in club.choices.items() if id == league_id}
        latest = cls._decoded(next(reversed(kept.values()), "{}"))
        own = latest if name is None else cls._decoded(kept.get(mark(name), "{}"))
        return replace(own, players=latest.players, names=latest.names)

    @classmethod
    def _decoded(cls, text: str) -> "Choices":
        with suppress(msgspec.DecodeError):  # An erasure takes the text if it holds the name.
            return msgspec.json.decode(text.encode(), type=cls)
        return cls()

    def as_text(self) -> Text:
        return Text(msgspec.json.encode(self, order="sorted").decode())

    def fit(self, reading: Reading) -> bool:
        # A new or renamed column is harmless, unless the players' were listed one by one.
        was, now = set(self.titles), set(_titles(reading))
        listed = "player_columns" in self.flags or "seat" in self.flags
        return was == now if listed or not was else 2 * len(was & now) > len(was)

    def outgrown_by(self, reading: Reading) -> set[str]:
        """Gives the flags whose question must be asked again."""
        again = {"leave_out"} if _left_out(reading) > self.left_out else set()
        return again | ({"year"} if _first_day(reading) != self.first_day else set())


def mark(text: str) -> str:
    """Tells a few texts apart by a mark that is too short to keep a name that is later erased."""
    return sha256(fold(text).encode()).hexdigest()[:6]


def name_with_choices(club: ClubState, league_id: str, source: Source) -> str | None:
    """Finds the name under which a source's latest choices are kept, if it needed any."""
    names = (str(one.name) for one in reversed(source.versions))
    name = next((name for name in names if (league_id, mark(name)) in club.choices), None)
    return name if name and Choices.of(club, league_id, name).flags else None


def read_as_chosen(
    read: Callable[[Flags], Reading], given: Mapping[str, Any], kept: Choices
) -> tuple[Reading, Choices]:
    """Reads a file as given, and otherwise as was kept for a file like it."""
    flags = {name: value for name, value in given.items() if value and Options.takes(name)}
    overridden = {name for name, value in given.items() if value or value is False}
    overridden.update(*(group for group in _EITHER if group & flags.keys()))
    recalled = {name: value for name, value in kept.flags.items() if name not in overridden}
    reading, recalled = _as_recalled(read, flags, recalled) if recalled else (None, recalled)
    if not reading or not kept.fit(reading):
        has_failed, recalled, reading = recalled and not reading, {}, read(flags)
        if has_failed and kept.fit(reading):
            cause = say("The choices that were made last time no longer fit, and are not used.")
            reading.notices.append(cause)
    elif again := kept.outgrown_by(reading) & recalled.keys():
        recalled = {name: value for name, value in recalled.items() if name not in again}
        reading = read(recalled | flags)
    if recalled:
        listed = [f"--{name.replace('_', '-')}" for name in sorted(recalled)]
        reading.notices.append(
            say(
                "As last time, it is read with {flags}. --afresh forgets that.",
                flags=listed,
                on_a_page=say("It is read with the choices that were made last time."),
            )
        )
    if "sheet" in recalled and not set(_marks(reading.other_sheets)) <= set(kept.other_sheets):
        reading.problems.append(_about_a_new_sheet([*recalled["sheet"], *reading.other_sheets]))
    return reading, _choices(recalled | flags, kept, reading)


def _as_recalled(
    read: Callable[[Flags], Reading], flags: Flags, recalled: Flags
) -> tuple[Reading | None, Flags]:
    """Reads with the remembered flags, without any that names a column which is gone."""
    try:
        return read(recalled | flags), recalled
    except BadFile as bad:
        gone = bad.problems[0].cause.params.get("missing")
    fewer = dict(recalled)
    for flag in recalled.keys() & {"ignore", "also_player", "column"}:
        fewer[flag] = [one for one in recalled[flag] if gone not in (one, one.rpartition("=")[0])]
    if fewer == recalled:
        return None, recalled
    return _as_recalled(read, flags, {flag: value for flag, value in fewer.items() if value})


def _choices(flags: Flags, kept: Choices, reading: Reading) -> Choices:
    return Choices(
        flags,
        kept.players,
        kept.names,
        _titles(reading) if flags else [],
        _marks(reading.other_sheets),
        _first_day(reading) if "year" in flags else None,
        _left_out(reading) if flags else 0,
    )


def _about_a_new_sheet(names: list[str]) -> Problem:
    cause = say("The workbook has a new sheet of results. It now has {names}.", names=names)
    return Problem("", cause, option="sheet")


def _marks(texts: Iterable[str]) -> list[str]:
    return list(map(mark, texts))


def _titles(reading: Reading) -> list[str]:
    return _marks(column.title for column in reading.layout.columns) if reading.layout else []


def _first_day(reading: Reading) -> str | None:
    return next((str(match.played) for match in reading.matches if match.played), None)


def _left_out(reading: Reading) -> int:
    return sum(reading.skipped[why] for why in reading.first_skipped) if reading.layout else 0
