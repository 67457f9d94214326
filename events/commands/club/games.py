"""Keeping the club's list of games."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import func, select

from events.club.game_list import GameListed, PlayedAs, listed_name
from events.games import GAMES, game_called, game_key
from events.games.other import OTHER
from events.league.outcomes import UNNAMED_GAME
from events.refusals import Conflict
from events.store import matches, schema
from events.store.repository import Repository
from events.store.transaction import ClubTransaction


@dataclass(slots=True)
class ClubGame:
    name: str
    aliases: tuple[str, ...] = ()
    lowest_wins: bool = False
    matches: int = 0
    played_as: PlayedAs = PlayedAs.ALONE
    """As its latest match was."""


def every(repo: Repository) -> list[ClubGame]:
    """Lists the games that have rules, are listed or were played, the most played first."""
    found = {game.name: ClubGame(game.name, (), game.lowest_wins) for game in GAMES}
    for listed in repo.club.games.values():
        found[game_key(listed.name)] = ClubGame(listed.name, listed.aliases, listed.lowest_wins)
    stored = schema.matches.c
    query = select(stored.game, func.count()).group_by(stored.game)
    query = query.where(stored.club_id == repo.club_id, matches.not_withdrawn(repo.club))
    for spelt, count in repo.connection.execute(query.order_by(func.min(stored.position))):
        name = listed_name(repo.club.games, spelt)
        found.setdefault(game_key(name), ClubGame(name)).matches += count
    found.pop(game_key(UNNAMED_GAME), None)
    return sorted(found.values(), key=lambda game: -game.matches)


def put(transaction: ClubTransaction, name: str, aliases: Iterable[str], lowest_wins: bool) -> None:
    """Lists a game. An alias that names another listed game merges that game and its aliases."""
    games, rules = transaction.club.games, game_called(name)
    own, names = games.get(game_key(name)), {game_key(alias): str(alias) for alias in aliases}
    if own and game_key(own.name) not in (game_key(name), *names):
        raise Conflict(
            "{name} is another name of {game}. Change that game.", name=name, game=own.name
        )
    for other in [games[key] for key in names if key in games and games[key] is not own]:
        if game_key(other.name) not in names:
            raise Conflict("That is already another name of {game}.", game=other.name)
        names |= {game_key(alias): alias for alias in other.aliases}
    names.pop(game_key(name), None)
    if ruled := next((one for one in names.values() if game_called(one) is not OTHER), None):
        raise Conflict("{game} has rules here, so it keeps its name.", game=ruled)
    new = GameListed(
        name=str(name),
        aliases=tuple(names.values()),
        lowest_wins=lowest_wins if rules is OTHER else rules.lowest_wins,
    )
    if new != own:
        transaction.record(new)
