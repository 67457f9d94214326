"""Importing results files, and withdrawing an import."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import msgspec
from flask import Response, current_app, request, stream_with_context

from events.refusals import Malformed
from service.api.blueprint import Blueprint
from service.api.description import FILE_BODY
from service.application.leagues import imports, leagues
from service.application.leagues.imports import ImportQuery, Upload
from service.auth.visitors import caller
from service.importing.account import AccountJson
from service.importing.files import limits
from service.importing.files.model import BadFile
from service.importing.importer import Progress

routes = Blueprint("imports", "Importing results files")

_IMPORT = "/imports/<import_id>"
routes.offer("GET /imports", imports.listing, "list_imports", under="imports")
routes.offer(f"GET {_IMPORT}/withdrawal", imports.what_withdrawing_removes, "preview_withdrawal")
routes.offer(f"DELETE {_IMPORT}", imports.withdraw, "withdraw_import")


@routes.view(
    "POST /imports",
    imports.run,
    ImportQuery,
    status=201,
    again="A dry run, or nothing new",
    requestBody=FILE_BODY,
)
def import_file(
    name: str, dry_run: bool, progress: bool, league: str | None = None, **flags: Any
) -> tuple[AccountJson, int] | Response:
    """Imports a results file: all of it, or none. The body is the file."""
    request.max_content_length = limits.FILE_BYTES + 1
    upload, who = Upload(name, [(name, _upload())], league, flags, dry_run), caller()
    if league:
        leagues.id_of(who, league)  # That is refused before any progress is sent.

    def work(report: Progress) -> AccountJson:
        if (outcome := imports.run(who, upload, report)).refused:
            raise BadFile(outcome.refused)
        return outcome.account

    if progress:
        lines = stream_with_context(_with_progress(work))
        return Response(lines, mimetype="application/jsonl", headers={"X-Accel-Buffering": "no"})
    account = work(lambda done, total: None)
    return account, 201 if account["id"] else 200


def _upload() -> bytes:
    if request.mimetype != "multipart/form-data":
        return request.get_data()
    if len(files := list(request.files.values())) != 1:
        raise Malformed("Send one file.")
    return bytes(files[0].read())


def _with_progress(work: Callable[[Progress], AccountJson]) -> Iterator[bytes]:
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
        last = {"stage": "done", **future.result()}
    except Exception as error:
        last = {"stage": "refused", **_problem_for(error).get_json()}
    yield current_app.json.dumps(last).encode() + b"\n"


def _problem_for(error: Exception) -> Response:
    """Answers as Flask would have, had the answer not begun already."""
    try:
        return current_app.make_response(current_app.handle_user_exception(error))
    except Exception:
        return current_app.handle_exception(error)
