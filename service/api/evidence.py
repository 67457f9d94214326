"""A match's videos, photos and statements."""

import mimetypes
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from events.match.values import Text
from service.api.blueprint import Blueprint
from service.api.schemas import A_FILE, list_of
from service.application import evidence
from service.application.evidence import Progress, StatementSchema
from service.application.fields import one_of, whole
from service.auth.visitors import caller
from service.http.media import from_the_disk

routes = Blueprint("evidence", "Videos, photos and statements")

_LARGEST = 2**53 - 1


class FileSchema(Schema):
    file = fields.String(required=True, metadata={"description": "Its SHA-256, in hex"})
    size = fields.Integer(required=True)
    media = fields.String(required=True)
    dispute = fields.Integer(required=True, allow_none=True)
    state = one_of(["kept", "deleted", "missing"], required=True)
    moments = fields.Dict(
        fields.String(),
        fields.Integer(),
        required=True,
        metadata={
            "description": "By an event's number, how many milliseconds into the video it is"
        },
    )


class FilesSchema(Schema):
    files = list_of(FileSchema)


class StatementsSchema(Schema):
    statements = list_of(StatementSchema)


class SizeQuery(Schema):
    size = whole(1, _LARGEST, "Of the whole file, in bytes. The limit is 16 GiB", required=True)


class PieceQuery(SizeQuery):
    offset = whole(0, _LARGEST, "Where this piece begins", load_default=0)
    dispute = whole(1, about="The dispute that the file is about")


class ProgressSchema(Schema):
    received = fields.Integer(required=True, metadata={"description": "The next piece's offset"})
    file = fields.String(
        required=True, allow_none=True, metadata={"description": "Its hash, once it is attached"}
    )


class DownloadQuery(Schema):
    download = fields.Boolean(metadata={"description": "Have a browser save it"})


@routes.route("/matches/<match_id>/files")
@routes.offers(evidence.files)
@routes.response(200, FilesSchema)
def list_files(match_id: str) -> dict[str, Any]:
    """List a match's videos and photos. They stay private when the match is published"""
    return {"files": evidence.files(caller(), match_id)}


@routes.route("/matches/<match_id>/uploads/<key>")
@routes.offers(evidence.progress)
@routes.query(SizeQuery)
@routes.response(200, ProgressSchema)
def get_upload(match_id: str, key: str, size: int) -> Progress:
    """See how much of a file has arrived"""
    return evidence.progress(caller(), match_id, key, size)


@routes.route("/matches/<match_id>/uploads/<key>", methods=["PUT"])
@routes.offers(evidence.upload)
@routes.query(PieceQuery)
@routes.response(200, ProgressSchema)
@routes.doc(requestBody={"required": True, "content": A_FILE})
def upload_file(match_id: str, key: str, **query: int) -> Progress:
    """Attach a video or a photo, in pieces of up to 8 MiB

    `key` is the sender's own name for this upload. The last piece attaches the file.
    """
    return evidence.upload(caller(), match_id, key, piece=request.get_data(), **query)


@routes.route("/matches/<match_id>/files/<file>")
@routes.offers(evidence.content)
@routes.query(DownloadQuery)
@routes.doc(responses={200: {"description": "The file, or the range asked for", "content": A_FILE}})
def get_file(match_id: str, file: str, download: bool = False) -> Response:
    """Read a video or a photo, whole or by `Range`"""
    path, media = evidence.content(caller(), match_id, file)
    name = f"match-{match_id}-{file[:12]}{mimetypes.guess_extension(media) or ''}"
    response = from_the_disk(
        path, mimetype=media, etag=file, as_attachment=download, download_name=name
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; media-src 'self'; sandbox"
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@routes.route("/matches/<match_id>/files/<file>", methods=["DELETE"])
@routes.offers(evidence.delete)
@routes.response(204)
def delete_file(match_id: str, file: str) -> None:
    """Delete a video or a photo. The log keeps its hash"""
    evidence.delete(caller(), match_id, file)


@routes.route("/matches/<match_id>/files/<file>/alignment", methods=["POST"])
@routes.offers(evidence.align)
@routes.response(200, FileSchema)
def align_video(match_id: str, file: str, event: int, ms: int) -> dict[str, Any]:
    """Say when one event happens in a video, which places the others too"""
    return evidence.align(caller(), match_id, file, event, ms)


@routes.route("/matches/<match_id>/statements")
@routes.offers(evidence.statements)
@routes.response(200, StatementsSchema)
def list_statements(match_id: str) -> dict[str, Any]:
    """Read what the players have said about the disputes"""
    return {"statements": evidence.statements(caller(), match_id)}


@routes.route("/matches/<match_id>/statements", methods=["POST"])
@routes.offers(evidence.state)
@routes.response(201, StatementsSchema)
def add_statement(
    match_id: str, dispute: int, by: str, text: Text, id: str | None = None
) -> dict[str, Any]:
    """Add one player's statement to a dispute"""
    evidence.state(caller(), match_id, dispute, by, text, id)
    return {"statements": evidence.statements(caller(), match_id)}
