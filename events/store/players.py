"""A club's players. Names are personal, so they live here, and the log holds only ids."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from events.match.errors import Malformed
from events.match.roster import Player
from events.match.values import fold
from events.messages import say
from events.store.errors import Conflict, NotFound
from events.store.stamps import new_id
from events.store.tables import players

_SELECT = select(players.c.id, players.c.name, players.c.guest)


@dataclass(frozen=True, slots=True)
class ClubPlayer:
    id: str
    name: str
    guest: bool
    """Whether a match brought the name in, and nobody has looked at it since."""


def create(connection: Connection, club_id: str, name: str, guest: bool) -> ClubPlayer:
    player = ClubPlayer(new_id(), str(name), guest)
    values = {"id": player.id, "name": player.name, "name_key": fold(name), "guest": guest}
    connection.execute(insert(players), values | {"club_id": club_id})
    return player


def get(connection: Connection, club_id: str, player_id: str) -> ClubPlayer:
    query = _SELECT.where(players.c.club_id == club_id, players.c.id == player_id)
    if not (row := connection.execute(query).first()):
        raise NotFound(
            say(
                "This club has no player {id}. Look the id up in the list of players.", id=player_id
            )
        )
    return ClubPlayer(*row)


def called(connection: Connection, club_id: str, name: str) -> list[ClubPlayer]:
    query = _SELECT.where(players.c.club_id == club_id, players.c.name_key == fold(name))
    return [ClubPlayer(*row) for row in connection.execute(query.order_by(players.c.id))]


def page(
    connection: Connection, club_id: str, containing: str, offset: int, limit: int
) -> list[ClubPlayer]:
    query = _SELECT.where(
        players.c.club_id == club_id, players.c.name_key.contains(fold(containing), autoescape=True)
    )
    query = query.order_by(players.c.name_key, players.c.id).offset(offset).limit(limit)
    return [ClubPlayer(*row) for row in connection.execute(query)]


def rename(connection: Connection, club_id: str, player_id: str, name: str) -> ClubPlayer:
    get(connection, club_id, player_id)
    values = {"name": str(name), "name_key": fold(name), "guest": False}
    connection.execute(update(players).where(players.c.id == player_id).values(values))
    return ClubPlayer(player_id, name, guest=False)


def link(connection: Connection, club_id: str, entrants: Sequence[Player]) -> None:
    """Finds the club's player for each entrant. Unknown names become guests."""
    linked: dict[str, Player] = {}
    for entrant in entrants:
        if entrant.anonymous:
            continue
        entrant.link = _player_for(connection, club_id, entrant).id
        if (other := linked.setdefault(entrant.link, entrant)) is not entrant:
            cause = say(
                "{one} and {other} are the same player of this club. List each person once.",
                one=other,
                other=entrant,
            )
            raise Malformed(cause, "players")


def _player_for(connection: Connection, club_id: str, entrant: Player) -> ClubPlayer:
    if entrant.picked and entrant.link:
        try:
            return get(connection, club_id, entrant.link)
        except NotFound as missing:
            raise Malformed(missing.why, "players") from None
    found = called(connection, club_id, entrant.label)
    if len(found) > 1:
        raise Conflict(
            say("Several players are called {name}. Say which, by giving the id.", name=entrant),
            name=entrant.label,
            candidates=[{"id": player.id, "name": player.name} for player in found],
        )
    return found[0] if found else create(connection, club_id, entrant.label, guest=True)
