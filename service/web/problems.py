"""Every error, as an RFC 9457 problem document."""

import errno
import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, render_template, request
from marshmallow import INCLUDE, Schema, fields
from werkzeug.exceptions import HTTPException

from events.dealing.dealer import NotOpen
from events.formats.lines import MalformedLog
from events.formats.reports import write_finding
from events.match.rules import AgainstTheRules, Kind
from events.messages import say
from events.refusals import (
    Conflict,
    Declined,
    Malformed,
    NotAllowed,
    NotFound,
    PastLimit,
    Unavailable,
)
from events.store.database import OUTAGES
from service.auth import visitors
from service.auth.access import NeedsToken
from service.auth.throttle import TooMany
from service.importing.files.model import BadFile
from service.web.bodies import DISK_FULL, NO_ROOM, SHORT
from service.web.language import is_for_a_program, translate, word
from service.web.vocabulary import WORDS

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"

_DECLINED = {NeedsToken: 401, NotAllowed: 403, NotFound: 404, Conflict: 409, Unavailable: 503}
_DECLINED |= {TooMany: 429, NotOpen: 409}
_PLAIN_WORDS = {
    404: say("There is nothing at this address. Check it, or begin again at the front page."),
    408: say("The request did not arrive in time, so nothing was stored. Send it again."),
    411: say(
        "Send a Content-Length, so that a body that was cut short can be told from a whole one.",
        on_a_page=say("This arrived only in part. Send it again."),
    ),
    413: say("The request is over the limit of 8 MiB, or of 32 MiB for an import or a bundle."),
    500: say(
        "Tablelog failed, and its log has the cause. It is safe to send events with ids again.",
        on_a_page=say("Tablelog failed, and its log has the cause. Try again."),
    ),
}


class ProblemSchema(Schema):
    class Meta:
        unknown = INCLUDE  # RFC 9457 lets each problem add members of its own.

    type = fields.String(required=True)
    title = fields.String(required=True)
    status = fields.Integer(required=True)
    detail = fields.String(required=True)
    why = fields.String(metadata={"description": "`detail` without the fix"})
    rule = fields.String(metadata={"description": "The rule that refused an event"})
    kind = fields.String(metadata={"description": "`impossible` or `irregular`"})
    event = fields.Integer(metadata={"description": "The number of the event in question"})
    line = fields.Integer(metadata={"description": "Its line in the request's body"})
    events = fields.Integer(metadata={"description": "How many events the match has"})
    findings = fields.List(fields.Dict(), metadata={"description": "Every rule that it breaks"})
    errors = fields.List(fields.Dict(), metadata={"description": "Each bad field, with its cause"})


def openapi_responses() -> dict[str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": ProblemSchema}}
    named = {status.name: status.phrase for status in HTTPStatus} | {"DEFAULT_ERROR": "A problem"}
    return {name: {"description": phrase, "content": content} for name, phrase in named.items()}


def problem(status: int, detail: str, **more: object) -> Response:
    if not is_for_a_program() and "X-CSRF-Token" not in request.headers:
        response = Response(render_template("error.html", status=status, detail=detail, **more))
    else:
        head = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
        response = jsonify(head | {"detail": detail} | more)
        response.mimetype = MEDIA_TYPE
    response.status_code = status
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = "2"
    return response


def register(app: Flask) -> None:
    app.register_error_handler(Declined, _declined)
    app.register_error_handler(AgainstTheRules, _against_the_rules)
    app.register_error_handler(MalformedLog, _malformed_log)
    app.register_error_handler(Malformed, _malformed)
    app.register_error_handler(BadFile, _bad_file)
    app.register_error_handler(HTTPException, _http)
    app.register_error_handler(OSError, _disk)
    app.after_request(_unless_there_is_no_room)
    for outage in OUTAGES:
        app.register_error_handler(outage, _outage)


def _declined(error: Declined) -> Response:
    return problem(_DECLINED[type(error)], translate(error.why), **error.details)


def _against_the_rules(error: AgainstTheRules) -> Response:
    findings = sorted(error.findings, key=lambda finding: finding.rule.id)
    first, why = findings[0], " ".join(translate(finding.message) for finding in findings)
    fix = say("Correct the record.")
    if first.rule.kind is Kind.IRREGULAR:
        fix = say(
            'If that is what happened, send it again with "irregular": true.',
            on_a_page=say("If that is what happened, record it on the scoring page."),
        )
    return problem(
        422,
        f"{why} {translate(fix)}",
        why=why,
        rule=first.rule.id,
        kind=str(first.rule.kind),
        event=first.event,
        line=error.line,
        findings=list(map(write_finding, findings)),
    )


def _malformed_log(refusal: MalformedLog) -> Response:
    past_limit = [bad for bad in refusal.errors if isinstance(bad.error, PastLimit)]
    errors = [bad.as_json() | {"message": translate(bad.message)} for bad in refusal.errors]
    first = (past_limit or refusal.errors)[0]
    # A page's form has no lines.
    on_a_page = not is_for_a_program() and request.endpoint != "proof.check"
    detail = _about(first.error) if on_a_page else translate(first.message)
    return problem(413 if past_limit else 422, detail, errors=errors)


def _malformed(error: Malformed) -> Response:
    errors = [{"field": error.field, "message": translate(error.cause)}]
    return problem(413 if isinstance(error, PastLimit) else 422, _about(error), errors=errors)


def _about(error: Malformed) -> str:
    field = error.field
    if field and not is_for_a_program():
        # A page names a field as its form does, or not at all.
        field = word(last) if (last := field.rpartition(".")[2]) in WORDS else None
    return ": ".join(filter(None, (field, translate(error.cause))))


def _bad_file(refusal: BadFile) -> Response:
    errors = [one.as_json() | {"message": translate(one.message)} for one in refusal.problems]
    return problem(413 if refusal.past_limit else 422, errors[0]["message"], errors=errors)


def _outage(error: Exception) -> Response:
    visitors.treat_as_a_stranger()  # The error page must not ask the database who is reading.
    logger.warning("The database is not available: %s", getattr(error, "orig", error))
    return problem(503, translate(say("The database is not available. Try again in a moment.")))


def _disk(error: OSError) -> Response:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT):
        raise error
    logger.error("The disk is full: %s", error)
    return problem(503, translate(DISK_FULL))


def _unless_there_is_no_room(response: Response) -> Response:
    # Only a read is refused, because a write has been made by now.
    is_long = not response.direct_passthrough and (response.content_length or 0) > SHORT
    if is_long and request.method == "GET" and request.environ.get(NO_ROOM):
        return problem(
            503, translate(say("The server is sending too much. Try again in a moment."))
        )
    return response


def _http(error: HTTPException) -> Response:
    status = error.code or 500
    by_location = getattr(error, "data", {}).get("messages", {})
    if errors := [found for messages in by_location.values() for found in _flatten(messages, "")]:
        detail = " ".join(f"{found['field']}: {found['message']}" for found in errors)
        return problem(status, detail, errors=errors)
    response = problem(
        status,
        translate(_PLAIN_WORDS[status])
        if status in _PLAIN_WORDS
        else error.description or error.name,
    )
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _flatten(messages: object, field: str) -> Iterator[dict[str, str]]:
    if isinstance(messages, Mapping):
        for key, inner in messages.items():
            yield from _flatten(inner, field if key == "_schema" else f"{field}.{key}".lstrip("."))
    else:
        text = " ".join(map(str, messages)) if isinstance(messages, list) else str(messages)
        yield {"field": field or "body", "message": text}
