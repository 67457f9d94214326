"""Importing results files, and withdrawing an import."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import msgspec
from flask import Response, current_app, request, stream_with_context
from marshmallow import Schema, fields
from msgspec.structs import asdict

from events.match.errors import Malformed
from events.messages import say
from events.store import books, imports, leagues
from events.store.roles import Role
from service import access
from service.api.blueprint import Blueprint
from service.api.schemas import NameField, ReadBy, list_of, one_of
from service.context import tablelog
from service.files import dates, headers, limits, placing
from service.files.model import Options
from service.files.reader import read_despite_problems
from service.importing.account import account
from service.importing.importer import Progress, options_for, plan_import, run_import
from service.importing.plan import Request, read_meant

routes = Blueprint("imports", "Importing results files")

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


class AccountSchema(Schema):
    id = fields.String(allow_none=True, metadata={"description": "null if nothing was stored"})
    league = fields.String(allow_none=True)
    forms = fields.List(fields.String(), required=True)
    found = fields.Integer(required=True)
    new = fields.Integer(required=True)
    already_imported = fields.Integer(required=True)
    skipped = fields.Dict(values=fields.Integer(), required=True)
    new_players = fields.List(fields.String(), required=True)
    lookalikes = fields.List(fields.Dict(), required=True)
    notices = fields.List(fields.String(), required=True)
    problems = fields.List(fields.Dict(), metadata={"description": "Each with `row` and `column`"})
    matches = fields.List(fields.Dict(), metadata={"description": "The first 100 new ones"})


class ImportSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    league = fields.String(allow_none=True)
    matches = fields.Integer(required=True)
    withdrawn = fields.Boolean(required=True)


class ImportsSchema(Schema):
    imports = list_of(ImportSchema)


@routes.route("/imports", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.query(ImportQuery)
@routes.response(201, AccountSchema)
@routes.alt_response(
    200, schema=AccountSchema, description="A dry run, or nothing new", success=True
)
@routes.doc(requestBody={"required": True, "content": {"application/octet-stream": {}}})
def import_file(
    name: str, dry_run: bool, progress: bool, league: str | None = None, **flags: Any
) -> tuple[dict[str, Any], int] | Response:
    """Import a results file: all of it, or none. The body is the file"""
    wired, recorder = tablelog(), access.holder().recorder
    request.max_content_length = limits.FILE_BYTES + 1
    data = _upload()
    with wired.database.reading() as connection:
        if league and not leagues.called(books.read(connection, recorder.club_id), league):
            raise leagues.no_such_league()
    options = options_for(wired, recorder.club_id, league, Options.from_flags(flags))

    def work(report: Progress) -> dict[str, Any]:
        reading = read_despite_problems(data, options)
        wanted = Request(name, [reading], league, dict(flags.get("player", ())))
        if dry_run:
            return account(plan_import(wired, recorder.club_id, wanted))
        return account(*run_import(wired, recorder, wanted, report))

    if progress:
        return Response(stream_with_context(_with_progress(work)), mimetype="application/jsonl")
    outcome = work(lambda done, total: None)
    return outcome, 201 if outcome["id"] else 200


def _upload() -> bytes:
    if request.mimetype != "multipart/form-data":
        return request.get_data()
    if len(files := list(request.files.values())) != 1:
        raise Malformed(say("Send one file."))
    return bytes(files[0].read())


def _with_progress(work: Callable[[Progress], dict[str, Any]]) -> Iterator[bytes]:
    latest: dict[str, object] = {"stage": "reading"}

    def report(done: int, total: int) -> None:
        latest.update(stage="judging" if done < total else "storing", done=done, total=total)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work, report)
        while True:
            yield msgspec.json.encode(dict(latest)) + b"\n"
            if wait([future], timeout=0.5).done:
                break
    try:
        last = {"stage": "done", **AccountSchema().dump(future.result())}
    except Exception as error:
        refusal = current_app.make_response(current_app.handle_user_exception(error))
        last = {"stage": "refused", **refusal.get_json()}
    yield msgspec.json.encode(last) + b"\n"


@routes.route("/imports")
@routes.needs(Role.VIEWER)
@routes.response(200, ImportsSchema)
def list_imports() -> dict[str, Any]:
    """List imports"""
    with tablelog().database.reading() as connection:
        book = books.read(connection, access.holder().club_id)
    listed = [asdict(one) | {"withdrawn": id in book.withdrawn} for id, one in book.imports.items()]
    return {"imports": listed}


@routes.route("/imports/<import_id>", methods=["DELETE"])
@routes.needs(Role.ORGANISER)
@routes.response(204)
def withdraw_import(import_id: str) -> None:
    """Withdraw an import. Its matches stay in the log, and count nowhere"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        imports.withdraw(desk, import_id)
