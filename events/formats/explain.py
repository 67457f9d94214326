"""Turns msgspec's terse validation errors into the field, the cause and the fix."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from events.messages import Message, say
from events.refusals import Malformed

_PATH = re.compile(r" - at (?:`key` in )?`\$([^`]*)`$")
_KINDS = {
    "int": say("a whole number"),
    "str": say("text, in double quotes"),
    "bool": say("true or false"),
    "array": say("a list, in square brackets"),
    "object": say("an object, in braces"),
}
_type_info = cache(inspect.type_info)


def explain(error: msgspec.ValidationError, kind: Any, raw: Any) -> Malformed:
    text = str(error)
    found = _PATH.search(text)
    path = found[1].replace("[...]", "").lstrip(".") if found else ""
    if isinstance(own := error.__cause__, Malformed):
        return type(own)(own.cause, ".".join(filter(None, (path, own.field))) or None)
    text = text[: found.start()] if found else text
    if field := re.fullmatch(
        r"Object (missing required|contains unknown) field `(.*)`", text, re.S
    ):
        name = field[2][:100]
        if field[1].startswith("missing"):
            cause = say("This field is missing. Add it.")
        else:
            cause = say("There is no such field. Use: {fields}.", fields=_words(kind, raw, path))
        return Malformed(cause, f"{path}.{name}".lstrip("."))
    if invalid := re.fullmatch(r"Invalid (?:enum )?value (.*)", text, re.S):
        return Malformed(
            "{value} is not known here. Use one of: {words}.",
            path,
            value=invalid[1][:100],
            words=_words(kind, raw, path),
        )
    return Malformed(_wrong_value(text), path or None)


def _wrong_value(text: str) -> Message:
    if found := re.match(r"Expected `int` >= (\d+)", text):
        return say("This must be at least {least}.", least=found[1])
    if found := re.match(r"Expected `int` <= (\d+)", text):
        return say("This must be at most {most}.", most=found[1])
    if found := re.match(r"Expected `array` of length (\d+)", text):
        return say("This must list exactly {count}.", count=found[1])
    if text.startswith("Expected `object` of length"):
        return say("This is empty. Fill it in.")
    if (found := re.match(r"Expected `(\w+)", text)) and found[1] in _KINDS:
        return say("This must be {kind}.", kind=_KINDS[found[1]])
    return say("This value does not fit ({why}).", why=text)


def _words(kind: Any, raw: Any, path: str) -> list[str]:
    """Lists what may stand at this path: an object's fields, a union's tags, or some words."""
    info = _type_info(kind)
    for step in re.findall(r"[^.[\]]+", path):
        members = _members(info)
        structs = [member for member in members if isinstance(member, inspect.StructType)]
        if structs and step == structs[0].tag_field:
            return [str(struct.tag) for struct in structs]
        if step.isdigit():
            info = getattr(members[0], "item_type", None) or members[0].item_types[int(step)]
            raw = raw[int(step)]
        else:
            info = next(f.type for f in _tagged(structs, raw).fields if f.encode_name == step)
            raw = raw.get(step, {})
    members = _members(info)
    if isinstance(members[0], inspect.EnumType):
        return [str(word) for word in members[0].cls]
    return [field.encode_name for field in _tagged(members, raw).fields]


def _members(info: inspect.Type) -> list[Any]:
    if isinstance(info, inspect.Metadata):
        return _members(info.type)
    if isinstance(info, inspect.DictType):  # An error's path does not say under which key.
        return _members(info.value_type)
    if isinstance(info, inspect.UnionType):
        return [m for kind in info.types for m in _members(kind) if m != inspect.NoneType()]
    return [info]


def _tagged(structs: list[inspect.StructType], raw: Any) -> inspect.StructType:
    return next((s for s in structs if s.tag == raw.get(s.tag_field)), structs[0])
