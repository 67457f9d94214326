"""JSON Schema for the events, from the same types that read them."""

import re
from typing import Any

import msgspec

from events.formats.types import any_event
from events.games import GAMES
from events.games.other import OTHER
from events.match.game import Game


def event_schemas(ref_prefix: str) -> dict[str, dict[str, Any]]:
    """Named schemas. `Event` is any event of any game, and `Start` any start."""
    schemas: dict[str, dict[str, Any]] = {}
    events, starts = [], []
    for game in (*GAMES, OTHER):
        schemas |= _schemas_of(game, ref_prefix)
        events.append({"$ref": f"{ref_prefix}{_name(game, 'Event')}"})
        starts.append({"$ref": f"{ref_prefix}{_name(game, game.start.__name__)}"})
    return schemas | {"Event": {"anyOf": events}, "Start": {"anyOf": starts}}


def _schemas_of(game: Game, ref_prefix: str) -> dict[str, dict[str, Any]]:
    [event], parts = msgspec.json.schema_components(
        [any_event(game)], schema_hook=_own_schema, ref_template="#ref/{name}"
    )

    def renamed(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: renamed(value) for key, value in node.items() if key != "title"}
        if isinstance(node, list):
            return list(map(renamed, node))
        if isinstance(node, str) and node.startswith("#ref/"):
            return ref_prefix + _name(game, node.removeprefix("#ref/"))
        return node

    return {_name(game, name): renamed(part) for name, part in {**parts, "Event": event}.items()}


def _own_schema(kind: Any) -> dict[str, Any]:
    return dict(kind.schema)


def _name(game: Game, name: str) -> str:
    """A generic type's name spells out all of its parameters, which the game's name replaces."""
    return f"{game.name}.{re.sub('_.*', '', name)}"
