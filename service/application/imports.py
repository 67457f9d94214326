"""Importing results files, and withdrawing an import."""

from collections.abc import Mapping
from typing import Any

from marshmallow import Schema, fields
from msgspec.structs import asdict

from events.club.events import Imported
from events.club.roles import Role
from events.commands import club_states, imports, leagues
from events.messages import Json
from service.application.fields import NameField, ReadBy, one_of
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing import importer
from service.importing.files import dates, headers, placing
from service.importing.files.model import Options
from service.importing.importer import Progress
from service.importing.plan import ImportRequest, Plan, read_meant

_COLUMNS = Schema.from_dict({f"{role}_column": NameField() for role in headers.ROLES})


class ImportQuery(_COLUMNS):  # type: ignore[misc, valid-type]
    """Each is the flag of that name in `tablelog import`."""

    name = NameField(load_default="An upload", metadata={"description": "For the list of imports"})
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
def dry_run(caller: Caller, request: ImportRequest) -> Plan:
    return importer.plan_import(caller.tablelog, caller.club_id, request)


@use_case(Role.ORGANISER)
def store(
    caller: Caller, request: ImportRequest, progress: Progress = lambda done, total: None
) -> tuple[Plan, Imported | None]:
    return importer.run_import(caller.tablelog, caller.holder.recorder, request, progress)


@use_case(Role.VIEWER)
def listing(caller: Caller) -> list[Json]:
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    return [asdict(one) | {"withdrawn": id in book.withdrawn} for id, one in book.imports.items()]


@use_case(Role.ORGANISER)
def withdraw(caller: Caller, import_id: str) -> None:
    with caller.deciding() as desk:
        imports.withdraw(desk, import_id)
