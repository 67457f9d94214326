"""The club's list of games: their other names, and whether the lowest score wins."""

from collections.abc import Sequence
from dataclasses import replace

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.game_list import options_for
from events.club.roles import Role
from events.commands.club import games
from events.commands.club.games import ClubGame
from events.games import game_key, read_game_name
from events.match.values import Name
from events.messages import Json
from events.refusals import NotFound
from projections.queries import game_kinds
from service.application.fields import NameField, ReadBy, switch
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing.files.lookalikes import lookalikes

__all__ = ["ClubGame"]


class ClubGameSchema(Schema):
    name = ReadBy(read_game_name, Name.schema, required=True)
    aliases = fields.List(
        NameField(),
        validate=Length(max=50),
        metadata={"description": "Matches under these names count as this game's"},
    )
    lowest_wins = switch("For matches that are entered from now on")


@use_case(Role.VIEWER)
def listing(caller: Caller) -> list[ClubGame]:
    """Lists the club's games, the most played first."""
    with caller.reading() as repo:
        every, kinds = games.every(repo), game_kinds.played_as(repo)
    return [replace(one, played_as=kinds.get(game_key(one.name), one.played_as)) for one in every]


def _every(caller: Caller) -> list[ClubGame]:
    """Lists the club's games without how each was played, which costs two more queries."""
    with caller.reading() as repo:
        return games.every(repo)


@use_case(Role.VIEWER)
def called(caller: Caller, name: str) -> ClubGame | None:
    """Finds a game by its name or an alias."""
    every, key = _every(caller), game_key(name)
    return next((one for one in every if key in map(game_key, (one.name, *one.aliases))), None)


@use_case(Role.VIEWER)
def like(caller: Caller, name: str) -> list[str]:
    """Lists the club's games that a new name is within one slip of."""
    if called(caller, name):
        return []
    spellings = {n: one.name for one in _every(caller) for n in (one.name, *one.aliases)}
    return list(
        dict.fromkeys(map(spellings.__getitem__, lookalikes([name], spellings).get(name, ())))
    )


@use_case(Role.ORGANISER, ClubGameSchema)
def put(caller: Caller, name: str, aliases: Sequence[str] = (), lowest_wins: bool = False) -> None:
    """Lists or changes a game. An alias that names another game merges it."""
    with caller.deciding() as transaction:
        games.put(transaction, name, aliases, lowest_wins)


@use_case(Role.ORGANISER)
def merge(caller: Caller, name: str, into: str) -> None:
    merged, kept = called(caller, name), called(caller, into)
    if not (merged and kept):
        raise NotFound("This club has no such game. Look it up in the list of games.")
    put(caller, kept.name, (*kept.aliases, merged.name), kept.lowest_wins)


@use_case(Role.VIEWER)
def usual_options(caller: Caller, name: str) -> Json:
    return options_for(caller.club().games, name)
