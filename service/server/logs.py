"""Logs as JSON Lines on standard error, each with the id of the request that it belongs to."""

import logging
import re
import secrets
import time
from typing import Any

from flask import Flask, Response, g, has_request_context, request
from pythonjsonlogger.json import JsonFormatter

from service.web.strangers import SENDER_LEFT

logger = logging.getLogger("tablelog.requests")

HEADER = "X-Request-ID"
_SLOW_SECONDS = 10
_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
# A token, which an invitation's address holds too, and a password in a server's address.
# A password may hold an @ or a space, so all up to the last @ of its line goes.
_TO_THE_END = r'(?:[^"\\]|\\[^n])'
_SECRET = re.compile(
    rf'tl_[\w-]{{20,}}|(?<=://)[^/@\s"]*:{_TO_THE_END}+(?=@)|(?<=password=){_TO_THE_END}+'
)


class Formatter(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        log_data.pop("data", None)  # Celery repeats its whole message there.
        if has_request_context() and "request_id" in g:
            log_data["request_id"] = g.request_id
        return log_data

    def format(self, record: logging.LogRecord) -> str:
        """Libraries quote addresses in their errors, so every line is searched for secrets."""
        return _SECRET.sub("[secret]", super().format(record))


def set_up(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    logging.basicConfig(level=max(logging.WARNING, _number(level)), handlers=[handler], force=True)
    logging.captureWarnings(True)
    logger.setLevel(_number(level))


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]


def register(app: Flask) -> None:
    app.before_request(_begin)
    app.after_request(_end)


def _begin() -> None:
    given = request.environ.get("HTTP_X_REQUEST_ID", "")
    g.request_id = given if _PLAIN_ID.fullmatch(given) else secrets.token_hex(8)
    g.began = time.perf_counter()


def seconds_taken() -> float:
    began: float = g.began
    return time.perf_counter() - began


def route() -> str:
    """Gives the route's pattern, because the path and the query can hold a secret or a name."""
    return rule.rule if (rule := request.url_rule) else "unknown"


def status_of(response: Response) -> int:
    """Gives nginx's 499 for work that was stopped because its sender left, which is no outage."""
    left = request.environ.get(SENDER_LEFT)
    return 499 if response.status_code == 503 and left and left.is_set() else response.status_code


def _end(response: Response) -> Response:
    response.headers[HEADER] = g.request_id
    seconds, status = seconds_taken(), status_of(response)
    level = logging.WARNING if status >= 500 or seconds > _SLOW_SECONDS else logging.INFO
    if logger.isEnabledFor(level):
        asked = {"method": request.method, "route": route(), "status": status}
        asked |= {k: v for k, v in (request.view_args or {}).items() if k.endswith("_id")}
        if visitor := "caller" in g and g.caller.visitor:
            asked |= {"club": visitor.club_id, "recorder": visitor.id}
        logger.log(level, "request", extra=asked | {"ms": round(seconds * 1000, 1)})
    return response
