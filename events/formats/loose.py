"""Reads one event's JSON as people write it, into the plain form that the event types expect."""

import json
import re
from typing import Any

import msgspec

from events.formats.lines import bad_json, too_deep
from events.match import limits
from events.match.values import fold
from events.refusals import Malformed, PastLimit, require_distinct

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_TAGS = ("type", "kind")
_BY_PLAYER = ("places", "scores", "cards", "shares", "pictures", "piles")
_NO_NULLS = {*_BY_PLAYER, "tiles"} - {"scores"}


def parse(line: bytes) -> dict[str, Any]:
    if len(line) > limits.EVENT_BYTES:
        raise too_long()
    _require_shallow(line)
    try:
        event = msgspec.json.decode(line)
    except msgspec.DecodeError as error:
        raise bad_json(error) from None
    if not isinstance(event, dict):
        raise Malformed('An event is a JSON object, such as {{"type": "stop"}}.')
    require_no_repeated_key(line)
    return _tidy_object(event, None)


def too_long() -> PastLimit:
    return PastLimit("This is over the limit of 64 KiB an event.")


def require_no_repeated_key(line: bytes) -> None:
    # A decoder keeps the last of two equal keys, which would hide a player listed twice.
    _REPEAT_CHECKER.decode(line.decode())


def _no_repeat(pairs: list[tuple[str, object]]) -> None:
    if len(dict(pairs)) < len(pairs):
        require_distinct((key for key, _ in pairs), "")


_REPEAT_CHECKER = json.JSONDecoder(object_pairs_hook=_no_repeat, parse_int=str)


def _require_shallow(line: bytes) -> None:
    if line.count(b"{") + line.count(b"[") <= limits.NESTING:
        return
    depth = 0
    for bracket in re.findall(rb"[][{}]", _STRING.sub(b"", line)):
        depth += 1 if bracket in b"[{" else -1
        if depth > limits.NESTING:
            raise too_deep()


def _tidy_object(fields: dict[str, Any], parent: str | None) -> dict[str, Any]:
    if parent in _BY_PLAYER:
        require_distinct(map(fold, fields), parent)
    tidied = {}
    for key, value in fields.items():
        if parent == "deck" and "color" in key:
            key = key.replace("color", "colour")
            if key in fields:
                raise Malformed("{value} is listed twice. Remove one.", "deck", value=key)
        if key in _TAGS and isinstance(value, str) and parent not in _BY_PLAYER:
            value = fold(value)
        # A null field is left out, and so is a null score. A null count or card is a mistake.
        if value is not None or parent in _NO_NULLS:
            tidied[key] = _tidy(value, key)
    return tidied


def _tidy(value: Any, key: str | None) -> Any:
    if isinstance(value, dict):
        return _tidy_object(value, key)
    if isinstance(value, list):
        return [_tidy(item, None) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
