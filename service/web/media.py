"""Sends a file from the disk, whole or in a range, without holding a thread or its bytes."""

from pathlib import Path
from typing import Any

from flask import Response, request, send_file

FILE = "tablelog.file"
"""The key under which the server finds the path and the range that a response is to send."""


def from_the_disk(path: Path, **options: Any) -> Response:
    response = send_file(path, conditional=True, **options)
    if request.method == "GET" and response.status_code in (200, 206):
        part = response.content_range
        span = (part.start, part.stop) if part else (0, response.content_length)
        request.environ[FILE] = (str(path), *span)
    return response
