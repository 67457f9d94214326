"""A club's catalogue, with a part for each game that keeps one."""

from collections.abc import Iterable
from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.roles import Role
from events.commands.club import catalogue
from events.games import GAMES
from events.match.game import Catalogue, Game
from events.messages import Json
from service.application.fields import NameField
from service.application.use_case import use_case
from service.auth.access import Caller

_PARTS = {game.catalogue.plural: game.catalogue for game in GAMES if game.catalogue}


def _list_for(part: Catalogue) -> fields.List[Any]:
    most = Length(max=catalogue.MOST)
    if part.face:
        [game] = (game for game in GAMES if game.catalogue is part)
        face = {"$ref": f"#/components/schemas/{game.name}.Face"}
        return fields.List(fields.Dict(), validate=most, metadata={"items": face})
    return fields.List(NameField(), validate=most)


CatalogueSchema = Schema.from_dict(
    {name: _list_for(part) for name, part in _PARTS.items()}, name="CatalogueSchema"
)


@use_case(Role.VIEWER)
def listing(caller: Caller) -> dict[str, list[Any]]:
    """Reads the catalogue.

    Each part has its faces, or its names where only names are kept.
    """
    with caller.reading() as repo:
        found = {
            part: catalogue.listing(repo.connection, caller.club_id, part)
            for part in _PARTS.values()
        }
    return {part.plural: list(own.values() if part.face else own) for part, own in found.items()}


@use_case(Role.SCORER)
def for_a_match(caller: Caller, match_id: str, game: Game) -> dict[str, Json]:
    caller.own_match(match_id)
    if not game.catalogue:
        return {}
    with caller.reading() as repo:
        return catalogue.listing(repo.connection, caller.club_id, game.catalogue)


@use_case(Role.SCORER, CatalogueSchema)
def add(caller: Caller, /, **parts: Iterable[Any]) -> None:
    """Adds cards and shapes."""
    _add(caller, parts)


@use_case(Role.SCORER, CatalogueSchema)
def add_at_the_table(caller: Caller, /, match_id: str, **parts: Iterable[Any]) -> list[Json]:
    """Adds a card that nobody has typed yet, also from a phone with only a table's link."""
    caller.own_match(match_id)
    return _add(caller, parts)


def _add(caller: Caller, parts: dict[str, Iterable[Any]]) -> list[Json]:
    with caller.writing() as connection:
        new = ((_PARTS[name], raw) for name, given in parts.items() for raw in given)
        return [catalogue.add(connection, caller.club_id, part, raw) for part, raw in new]


@use_case(Role.SCORER)
def remove(caller: Caller, kind: str, name: str) -> None:
    with caller.writing() as connection:
        catalogue.remove(connection, caller.club_id, kind, name)
