"""A request's body is taken only whole.

granian hands over whatever arrived before a connection broke, and half a log or half a
spreadsheet reads like a shorter one.
"""

from dataclasses import asdict
from datetime import date
from typing import IO, Any

import msgspec
from flask import Request, abort
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

from events.match import limits
from events.messages import say
from service.importing.files import limits as file_limits

# A little more, so that the reader sees a body that is too long and states the limit.
LARGEST_BODY = limits.FILE_BYTES + 4096
LARGEST_IMPORT = file_limits.FILE_BYTES + 64 * 1024
LARGEST_BACKUP = 4 * 2**30

DISK_FULL = say("The server's disk is full, so nothing was stored. Make room, and try again.")
REFUSAL = "tablelog.refusal"
"""The key under which the server says why it did not take the body in."""

SHORT = 128 * 2**10
"""An answer of this size fits in a connection's own buffers, and is not counted as waiting."""
NO_ROOM = "tablelog.no_room"
"""The key under which the server says that too much is waiting for strangers to read."""


def largest_body(path: str, from_an_organiser: bool) -> int:
    """Says what the server takes in before the application has seen the request."""
    if from_an_organiser and path.endswith("/backups/restore"):
        return LARGEST_BACKUP
    return LARGEST_IMPORT if path.endswith(("/import", "/imports", "/audit")) else LARGEST_BODY


class WholeRequest(Request):
    @cached_property
    def stream(self) -> IO[bytes]:
        if refusal := self.environ.get(REFUSAL):
            raise refusal
        if self.content_length is not None:
            self.environ.pop("wsgi.input_terminated", None)  # Werkzeug then checks the length.
        return get_input_stream(self.environ, max_content_length=self.max_content_length)

    def get_data(self, *arguments: Any, **options: Any) -> Any:
        data = super().get_data(*arguments, **options)
        if data and self.content_length is None:
            if len(data) == self.max_content_length:
                abort(413)
            try:
                msgspec.json.decode(data, type=msgspec.Raw)  # One JSON value shows its own end.
            except (ValueError, RecursionError):
                abort(411)
        return data


def as_plain(value: Any) -> Any:
    """Writes the values of a typed answer that JSON does not have: days, times and dataclasses."""
    return value.isoformat() if isinstance(value, date) else asdict(value)
