"""JSON Schema for the events, from the same types that read them."""

import re
from typing import Any

import msgspec

from events.formats.types import any_event
from events.games import GAMES
from events.games.other import OTHER
from events.match.game import Game


def event_schemas(ref_prefix: str) -> dict[str, dict[str, Any]]:
    """Gives the schemas by name. `Event` is any event of any game, and `Start` any start."""
    schemas: dict[str, dict[str, Any]] = {}
    events, starts, changes = [], [], []
    for game in (*GAMES, OTHER):
        schemas |= _schemas_of(game, ref_prefix)
        events.append({"$ref": f"{ref_prefix}{_name(game, 'Event')}"})
        starts.append({"$ref": f"{ref_prefix}{_name(game, game.start.__name__)}"})
        changes.append({"$ref": f"{ref_prefix}{_name(game, 'Change')}"})
    unions = {"Event": events, "Start": starts, "Change": changes}
    return schemas | {name: {"anyOf": members} for name, members in unions.items()}


def _schemas_of(game: Game, ref_prefix: str) -> dict[str, dict[str, Any]]:
    kinds = {"Event": any_event(game)}
    kinds |= {"Face": game.catalogue.face} if game.catalogue and game.catalogue.face else {}
    unions, parts = msgspec.json.schema_components(
        list(kinds.values()), schema_hook=_own_schema, ref_template="#ref/{name}"
    )

    def renamed(node: Any) -> Any:
        if isinstance(node, dict) and node.get("items") is False:
            # A tuple's members are all of one kind, and client generators know only that form.
            plain = {key: value for key, value in node.items() if key != "prefixItems"}
            return renamed(plain | {"items": node["prefixItems"][0]})
        if isinstance(node, dict):
            return {key: renamed(value) for key, value in node.items() if key != "title"}
        if isinstance(node, list):
            return list(map(renamed, node))
        if isinstance(node, str) and node.startswith("#ref/"):
            return ref_prefix + _name(game, node.removeprefix("#ref/"))
        return node

    named = dict(zip(kinds, unions, strict=True)) | parts
    return {_name(game, name): renamed(part) for name, part in named.items()}


def _own_schema(kind: Any) -> dict[str, Any]:
    return dict(kind.schema)


def _name(game: Game, name: str) -> str:
    # A generic type's name spells out all of its parameters, which the game's name replaces.
    return f"{game.name}.{re.sub('_.*', '', name)}"
