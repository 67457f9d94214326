"""Importing results files, and withdrawing an import."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import msgspec
from flask import Response, current_app, request, stream_with_context
from marshmallow import Schema, fields

from events.match.errors import Malformed
from events.messages import say
from service.api import shapes
from service.api.blueprint import Blueprint
from service.api.schemas import A_FILE, list_of
from service.api.shapes import shaped
from service.application import imports
from service.application.imports import ImportQuery
from service.auth.visitors import caller
from service.importing.account import account
from service.importing.files import limits
from service.importing.importer import Progress

routes = Blueprint("imports", "Importing results files")


class AccountSchema(Schema):
    id = fields.String(allow_none=True, metadata={"description": "null if nothing was stored"})
    league = fields.String(allow_none=True)
    forms = fields.List(fields.String(), required=True)
    found = fields.Integer(required=True)
    new = fields.Integer(required=True)
    already_imported = fields.Integer(required=True)
    changed = fields.Integer(required=True, metadata={"description": "In a sync"})
    gone = fields.Integer(required=True, metadata={"description": "In a sync"})
    differences = shaped(list[shapes.Difference], "The first 100 of those")
    ranks = shaped(list[shapes.RankMove], "In a dry run, those that move")
    skipped = fields.Dict(values=fields.Integer(), required=True)
    new_players = fields.List(fields.String(), required=True)
    lookalikes = shaped(list[shapes.Lookalike], required=True)
    notices = fields.List(fields.String(), required=True)
    problems = shaped(list[shapes.Fault])
    matches = shaped(list[shapes.FileMatch], "The first 100 new ones")


class ImportSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    league = fields.String(allow_none=True)
    matches = fields.Integer(required=True)
    amended = fields.Integer(required=True)
    removed = fields.Integer(required=True)
    recorded = fields.DateTime(required=True)
    withdrawn = fields.Boolean(required=True)


class WithdrawalSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    leagues = shaped(list[shapes.Loss])


class ImportsSchema(Schema):
    imports = list_of(ImportSchema)


@routes.route("/imports", methods=["POST"])
@routes.offers(imports.store)
@routes.query(ImportQuery)
@routes.response(201, AccountSchema)
@routes.alt_response(
    200, schema=AccountSchema, description="A dry run, or nothing new", success=True
)
@routes.doc(requestBody={"required": True, "content": A_FILE})
def import_file(
    name: str, dry_run: bool, progress: bool, league: str | None = None, **flags: Any
) -> tuple[dict[str, Any], int] | Response:
    """Import a results file: all of it, or none. The body is the file"""
    request.max_content_length = limits.FILE_BYTES + 1
    data, who = _upload(), caller()
    imports.options(who, league, flags)  # An unknown league is refused before any progress is sent.

    def work(report: Progress) -> dict[str, Any]:
        wanted = imports.asked_for(
            name, league, flags, imports.read(who, data, name, league, flags)
        )
        if dry_run:
            return imports.preview(who, wanted)[1]
        return account(*imports.store(who, wanted, report))

    if progress:
        lines = stream_with_context(_with_progress(work))
        return Response(lines, mimetype="application/jsonl", headers={"X-Accel-Buffering": "no"})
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
@routes.offers(imports.listing)
@routes.response(200, ImportsSchema)
def list_imports() -> dict[str, Any]:
    """List imports"""
    return {"imports": imports.listing(caller())}


@routes.route("/imports/<import_id>/withdrawal")
@routes.offers(imports.what_withdrawing_removes)
@routes.response(200, WithdrawalSchema)
def preview_withdrawal(import_id: str) -> dict[str, Any]:
    """See what withdrawing an import would remove, and from which leagues"""
    return imports.what_withdrawing_removes(caller(), import_id)


@routes.route("/imports/<import_id>", methods=["DELETE"])
@routes.offers(imports.withdraw)
@routes.response(204)
def withdraw_import(import_id: str) -> None:
    """Withdraw an import. Its matches stay in the log, and count only where imported too"""
    imports.withdraw(caller(), import_id)
