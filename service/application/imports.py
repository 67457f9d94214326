"""Importing results files, and withdrawing an import."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length
from msgspec.structs import asdict

from events.club.events import Imported
from events.club.roles import Role
from events.commands import club_states, imports, leagues, players
from events.match.values import fold
from events.messages import Json
from events.stamps import as_datetime
from service.application.fields import NameField, ReadBy, one_of, whole
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing import forecast, importer
from service.importing.account import account
from service.importing.choices import UNNAMED, Choices, mark, read_as_chosen
from service.importing.differences import CONFLICTS
from service.importing.files import dates, headers, placing
from service.importing.files.model import Options, Reading
from service.importing.files.reader import read_despite_problems
from service.importing.files.spreadsheets import HIDDEN_ROWS
from service.importing.importer import Progress
from service.importing.plan import ImportRequest, Plan, read_meant

_COLUMNS = Schema.from_dict({f"{role}_column": NameField() for role in headers.ROLES})


class ImportQuery(_COLUMNS):  # type: ignore[misc, valid-type]
    """Each is the flag of that name in `tablelog import`."""

    name = NameField(load_default=UNNAMED, metadata={"description": "For the list of imports"})
    league = NameField(metadata={"description": "The id or name of the league that it is for"})
    dry_run = fields.Boolean(load_default=False)
    progress = fields.Boolean(
        load_default=False,
        metadata={"description": "Answer in JSON Lines: counts as it goes, then the outcome"},
    )
    player = fields.List(ReadBy(read_meant, {"type": "string", "description": "NAME=ID"}))
    game = NameField()
    lowest_wins = fields.Boolean()
    order_by = one_of(placing.ORDERS)
    date_order = one_of(dates.ORDERS)
    decimal = one_of(".,")
    sheet = fields.List(NameField())
    player_columns = fields.String()
    highest_wins = fields.Boolean()
    year = whole(1900, 2200)
    hidden_rows = one_of(HIDDEN_ROWS)
    leave_out = fields.Boolean()
    ignore = fields.List(NameField())
    also_player = fields.List(NameField())
    seat = fields.List(fields.String(validate=Length(max=220)))
    sync = fields.Boolean(metadata={"description": "Make the league agree with the file"})
    conflicts = one_of(CONFLICTS)
    afresh = fields.Boolean(metadata={"description": "Forget how the league's file was read"})


@use_case(Role.ORGANISER)
def options(
    caller: Caller, league: str | None, flags: Mapping[str, Any], may_found: bool = False
) -> Options:
    """How to read a file for this league. Only with `may_found` can its name be a new one."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    if league and not (may_found or leagues.called(book, league)):
        raise leagues.no_such_league()
    return importer.options_for(caller.tablelog, caller.club_id, league, Options.from_flags(flags))


@use_case(Role.ORGANISER)
def read(
    caller: Caller,
    data: bytes,
    name: str,
    league: str | None,
    flags: Mapping[str, Any],
    may_found: bool = False,
    shows_its_choices: bool = False,
) -> tuple[Reading, Choices]:
    """By the flags, and for the rest as this league read the file of this name before.

    Where the choices are shown before anything is stored, a new name starts from the latest file's.
    """
    game = options(caller, league, {}, may_found).game
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    found = leagues.called(book, league) if league and not flags.get("afresh") else None

    def read_with(chosen: Mapping[str, Any]) -> Reading:
        given = Options.from_flags({"game": game, **chosen})
        return read_despite_problems(data, replace(given, club_games=book.games))

    league_id = found.id if found else None
    borrows = shows_its_choices and (league_id, mark(name)) not in book.choices
    return read_as_chosen(read_with, flags, Choices.of(book, league_id, None if borrows else name))


def asked_for(
    name: str, league: str | None, flags: Mapping[str, Any], *files: tuple[Reading, Choices]
) -> ImportRequest:
    choices, given = files[0][1], dict(flags.get("player") or ())
    kept = {n: id for n, id in choices.players.items() if fold(n) not in map(fold, given)}
    return ImportRequest(
        name,
        [reading for reading, _ in files],
        league,
        kept | given,
        sync=bool(flags.get("sync")),
        conflicts={"": flags["conflicts"]} if flags.get("conflicts") else {},
        choices=choices,
    )


@use_case(Role.ORGANISER)
def preview(caller: Caller, request: ImportRequest, wait: bool = True) -> tuple[Plan, Json]:
    """The plan, and its account with the ranks that would move."""
    if wait:
        caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as connection:
        plan = Plan(connection, caller.club_id, request)
        ranks = forecast.rank_moves(connection, caller.club_id, plan)
        names = players.told_apart(connection, plan.book, caller.club_id)
    return plan, account(plan) | {"ranks": ranks, "told_apart": names}


@use_case(Role.ORGANISER)
def store(
    caller: Caller, request: ImportRequest, progress: Progress = lambda done, total: None
) -> tuple[Plan, Imported | None]:
    return importer.run_import(caller.tablelog, caller.holder.recorder, request, progress)


@use_case(Role.VIEWER)
def listing(caller: Caller) -> list[Json]:
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        history = club_states.recorded(connection, caller.club_id) if book.imports else ()
    return [
        asdict(one)
        | {"withdrawn": one.id in book.withdrawn, "removed": len(one.dropped)}
        | {"recorded": as_datetime(leaf.time).astimezone(book.zone)}
        for leaf in history
        if isinstance(one := leaf.event, Imported)
    ]


@use_case(Role.ORGANISER)
def what_withdrawing_removes(caller: Caller, import_id: str, wait: bool = True) -> Json:
    if wait:
        caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        name = imports.get(book, import_id).name
        losing = forecast.of_withdrawing(connection, book, caller.club_id, import_id)
    return {"id": import_id, "name": name, "leagues": losing}


@use_case(Role.ORGANISER)
def withdraw(caller: Caller, import_id: str) -> None:
    with caller.deciding() as desk:
        imports.withdraw(desk, import_id)
