"""A match's videos, photos and statements."""

import mimetypes

from flask import Response, request
from marshmallow import Schema

from service.api.blueprint import Blueprint
from service.api.description import A_FILE, FILE_BODY
from service.application.fields import switch, whole
from service.application.matches import evidence
from service.application.matches.evidence import Progress
from service.auth.visitors import caller
from service.web.media import from_the_disk

routes = Blueprint("evidence", "Videos, photos and statements")

_MATCH, _LARGEST = "/matches/<match_id>", 2**53 - 1


class SizeQuery(Schema):
    size = whole(1, _LARGEST, "Of the whole file, in bytes. The limit is 16 GiB", required=True)


class PieceQuery(SizeQuery):
    offset = whole(0, _LARGEST, "Where this piece begins", load_default=0)
    dispute = whole(1, about="The dispute that the file is about")


class DownloadQuery(Schema):
    download = switch("Have a browser save it")


routes.offer(f"GET {_MATCH}/files", evidence.files, "list_files", under="files")
routes.offer(f"DELETE {_MATCH}/files/<file>", evidence.delete, "delete_file")
routes.offer(f"POST {_MATCH}/files/<file>/alignment", evidence.align, "align_video")
routes.offer(f"GET {_MATCH}/uploads/<key>", evidence.progress, "get_upload", query=SizeQuery)
routes.offer(f"GET {_MATCH}/statements", evidence.statements, "list_statements", under="statements")
routes.offer(
    f"POST {_MATCH}/statements",
    evidence.state,
    "add_statement",
    evidence.statements,
    "statements",
    status=201,
)


@routes.view(f"PUT {_MATCH}/uploads/<key>", evidence.upload, PieceQuery, requestBody=FILE_BODY)
def upload_file(match_id: str, key: str, **query: int) -> Progress:
    """Attaches a video or a photo, in pieces of up to 8 MiB.

    `key` is the sender's own name for this upload. The last piece attaches the file.
    """
    return evidence.upload(caller(), match_id, key, piece=request.get_data(), **query)


_THE_FILE = {200: {"description": "The file, or the range asked for", "content": A_FILE}}


@routes.view(f"GET {_MATCH}/files/<file>", evidence.content, DownloadQuery, responses=_THE_FILE)
def get_file(match_id: str, file: str, download: bool = False) -> Response:
    """Reads a video or a photo, whole or by `Range`."""
    path, media = evidence.content(caller(), match_id, file)
    name = f"match-{match_id}-{file[:12]}{mimetypes.guess_extension(media) or ''}"
    response = from_the_disk(
        path, mimetype=media, etag=file, as_attachment=download, download_name=name
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; media-src 'self'; sandbox"
    response.headers["Cache-Control"] = "private, no-cache"
    return response
