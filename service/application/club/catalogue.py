"""A club's catalogue, with a part for each game that keeps one."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, TypedDict

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.roles import Role
from events.commands.club import catalogue
from events.commands.matches import faces
from events.commands.matches.faces import Holding
from events.formats import wire
from events.formats.reports import LineJson, write_scoreboard
from events.games import GAMES
from events.match.corrections.effect import side_effects
from events.match.game import Catalogue, Game
from events.messages import Json, WordedJson, about
from events.refusals import NotFound
from events.store.repository import Repository
from projections.queries import match_list
from service.application.fields import NameField
from service.application.use_case import use_case
from service.auth.access import Caller

_MOST_CORRECTED = 500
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


class CardSchema(Schema):
    face = fields.Dict(required=True, metadata={"description": "The card as it really is"})


class CorrectionSchema(Schema):
    matches = fields.List(NameField(), required=True, validate=Length(1, _MOST_CORRECTED))


class HoldingJson(TypedDict):
    """A match that holds the card with another face."""

    match: str
    day: date
    face: Json
    before: list[LineJson]
    after: Annotated[list[LineJson] | None, about("null if it cannot be corrected")]
    why_not: WordedJson | None
    warnings: list[WordedJson]


class CardJson(TypedDict):
    face: Json
    matches: list[HoldingJson]


@use_case(Role.SCORER)
def card(caller: Caller, part: str, name: str) -> CardJson:
    """Reads a card, and what correcting it would do to each match that holds it otherwise."""
    game, of = _with_faces(part)
    with caller.reading() as repo:
        face = catalogue.get(repo.connection, caller.club_id, of, name)
        found = faces.holding(repo, game, wire.convert(face, of.face))
        return CardJson(face=face, matches=[_written(repo, one) for one in found])


def _written(repo: Repository, one: Holding) -> HoldingJson:
    warnings = side_effects(one.before, one.after) if one.after else ()
    return HoldingJson(
        match=one.match_id,
        day=match_list.day_of(repo, one.match_id, one.before),
        face=wire.write(one.logged),
        before=write_scoreboard(one.before),
        after=write_scoreboard(one.after) if one.after else None,
        why_not=one.why_not.worded() if one.why_not else None,
        warnings=[warning.worded() for warning in warnings],
    )


@use_case(Role.SCORER, CardSchema)
def edit(caller: Caller, part: str, name: str, face: Json) -> CardJson:
    """Gives a card another face. Matches keep the face that they hold, until they are corrected."""
    with caller.writing() as connection:
        catalogue.edit(connection, caller.club_id, _with_faces(part)[1], name, face)
    return card(caller, part, name)


@use_case(Role.REFEREE, CorrectionSchema)
def correct(caller: Caller, part: str, name: str, matches: list[str]) -> CardJson:
    """Rules in each of these matches that the card was as the catalogue now has it."""
    game, of = _with_faces(part)
    with caller.deciding() as transaction:
        face = catalogue.get(transaction.connection, caller.club_id, of, name)
        for match_id in matches:
            faces.correct(transaction, match_id, game, wire.convert(face, of.face))
    return card(caller, part, name)


def _with_faces(part: str) -> tuple[Game, Catalogue]:
    for game in GAMES:
        if game.catalogue and game.catalogue.face and game.catalogue.plural == part:
            return game, game.catalogue
    raise NotFound("The catalogue has no such part. Use cards.")


@use_case(Role.SCORER)
def remove(caller: Caller, kind: str, name: str) -> None:
    with caller.writing() as connection:
        catalogue.remove(connection, caller.club_id, kind, name)
