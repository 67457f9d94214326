"""A club's players. Names are personal, so they live here, and the log holds only ids."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from zlib import crc32

from sqlalchemy import Connection, bindparam, case, delete, or_, select, update

from events.club.state import ClubState
from events.match.limits import NAME_CHARACTERS
from events.match.roster import Player, distinct_labels
from events.match.values import fold
from events.messages import say
from events.refusals import Conflict, Malformed, NotAllowed, NotFound
from events.stamps import new_id
from events.store.driver import Prepared, insert_all
from events.store.repository import Repository
from events.store.schema import aliases, entrants, matches, players

_BEFORE_A_NUMBER = NAME_CHARACTERS - len(" #000")
_SELECT = select(players.c.id, players.c.name, players.c.guest)
_own = _SELECT.where(players.c.club_id == bindparam("club")).order_by(players.c.id)
_with_alias = select(aliases.c.player_id).where(aliases.c.name_key == bindparam("key"))
_BY_ID = Prepared(_own.where(players.c.id == bindparam("key")))
_BY_NAME = Prepared(_own.where(players.c.name_key == bindparam("key")))
_BY_ALIAS = Prepared(_own.where(players.c.id.in_(_with_alias)))


@dataclass(frozen=True, slots=True)
class ClubPlayer:
    id: str
    name: str
    guest: bool
    """Whether a match brought the name in, and nobody has looked at it since."""


def newcomer(name: str, guest: bool = True) -> ClubPlayer:
    return ClubPlayer(new_id(), str(name), guest)


def add(repo: Repository, new: Iterable[ClubPlayer]) -> None:
    rows = (
        {
            "id": p.id,
            "club_id": repo.club_id,
            "name": p.name,
            "name_key": fold(p.name),
            "guest": p.guest,
        }
        for p in new
    )
    insert_all(repo.connection, players, rows)


def find(repo: Repository, player_id: str) -> ClubPlayer | None:
    return next(iter(_found(repo, _BY_ID, player_id)), None)


def _found(repo: Repository, query: Prepared, key: str) -> list[ClubPlayer]:
    rows = query.rows(repo.connection, club=repo.club_id, key=str(key))
    return [ClubPlayer(id, name, bool(guest)) for id, name, guest in rows]


def get(repo: Repository, player_id: str) -> ClubPlayer:
    if not (player := find(repo, player_id)):
        raise _no_such_player(player_id)
    return player


def _no_such_player(player: str) -> NotFound:
    return NotFound("This club has no player {player}. Look in the list of players.", player=player)


def names(repo: Repository) -> dict[str, str]:
    query = select(players.c.id, players.c.name).where(players.c.club_id == repo.club_id)
    return dict(repo.connection.execute(query).all())


def told_apart(repo: Repository) -> dict[str, str]:
    """Gives the names, with a number after each namesake. A merged duplicate gets none.

    The number comes from the id, so no rename or newcomer can pass it to someone else.
    """
    every = names(repo)
    people = sorted(every.keys() - repo.club.merged.keys())
    bearers = Counter(fold(every[id]) for id in people)
    shared = [id for id in people if bearers[fold(every[id])] > 1]
    numbered = [
        f"{every[id][:_BEFORE_A_NUMBER]} #{100 + crc32(id.encode()) % 900}" for id in shared
    ]
    return every | dict(zip(shared, distinct_labels(numbered), strict=True))


def latest_first(repo: Repository) -> list[ClubPlayer]:
    """Lists those of the latest matches first, and each group by name."""
    latest = (
        select(matches.c.id).filter_by(club_id=repo.club_id).order_by(matches.c.position.desc())
    )
    regulars = select(entrants.c.player_id).where(entrants.c.match_id.in_(latest.limit(20)))
    order = (case((players.c.id.in_(regulars), 0), else_=1), players.c.name_key)
    query = _SELECT.where(players.c.club_id == repo.club_id).order_by(*order)
    return [ClubPlayer(*row) for row in repo.connection.execute(query)]


def called(repo: Repository, name: str) -> ClubPlayer | None:
    """Finds a player by name, else by alias. Raises Conflict if that could be several people."""
    for query in (_BY_NAME, _BY_ALIAS):
        found = _found(repo, query, fold(name))
        people = {repo.club.person(player.id): player for player in found}
        if len(people) > 1:
            raise Conflict(
                "Several players are called {name}. Say which, by giving the id.",
                name=name,
                on_a_page=say(
                    "Several players are called {name}. Pick the one that you mean from the list."
                ),
                details={
                    "name": str(name),
                    "candidates": [
                        {"id": id, "name": player.name} for id, player in people.items()
                    ],
                },
            )
        if found:
            return next((player for player in found if player.id in people), found[0])
    return None


def meant(repo: Repository, id_or_name: str) -> ClubPlayer:
    player = find(repo, id_or_name) or called(repo, id_or_name)
    if player is None:
        raise _no_such_player(id_or_name)
    return player


def page(repo: Repository, containing: str, offset: int, limit: int) -> list[ClubPlayer]:
    part = fold(containing)
    by_alias = select(aliases.c.player_id).where(aliases.c.name_key.contains(part, autoescape=True))
    query = _SELECT.where(
        players.c.club_id == repo.club_id,
        or_(players.c.name_key.contains(part, autoescape=True), players.c.id.in_(by_alias)),
    )
    query = query.order_by(players.c.name_key, players.c.id).offset(offset).limit(limit)
    return [ClubPlayer(*row) for row in repo.connection.execute(query)]


def aliases_of(connection: Connection, player_ids: Collection[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {player_id: [] for player_id in player_ids}
    query = select(aliases).where(aliases.c.player_id.in_(player_ids)).order_by(aliases.c.name_key)
    for row in connection.execute(query):
        found[row.player_id].append(row.name)
    return found


def set_aliases(connection: Connection, player: ClubPlayer, others: Iterable[str]) -> None:
    by_key = {fold(name): str(name) for name in others if fold(name) != fold(player.name)}
    connection.execute(delete(aliases).where(aliases.c.player_id == player.id))
    rows = ({"player_id": player.id, "name_key": key, "name": name} for key, name in by_key.items())
    insert_all(connection, aliases, rows)


def rename(repo: Repository, player_id: str, name: str) -> ClubPlayer:
    # The old name becomes an alias, so that an old spreadsheet still finds the player.
    old, new = get(repo, player_id), ClubPlayer(player_id, str(name), guest=False)
    values = {"name": new.name, "name_key": fold(name), "guest": False}
    repo.connection.execute(update(players).where(players.c.id == player_id).values(values))
    set_aliases(
        repo.connection, new, [*aliases_of(repo.connection, [player_id])[player_id], old.name]
    )
    return new


def link(repo: Repository, entrants: Sequence[Player]) -> None:
    """Finds the club's player for each entrant. Unknown names become guests."""
    for entrant in entrants:
        if entrant.picked and entrant.link:
            if not find(repo, entrant.link):
                raise Malformed(_no_such_player(entrant.link).why, "players")
        elif not entrant.anonymous:
            if not (player := called(repo, entrant.label)):
                add(repo, [player := newcomer(entrant.label)])
            entrant.link = player.id
    require_different_people(repo.club, entrants)


def require_different_people(club: ClubState, entrants: Iterable[Player]) -> None:
    seen: dict[str, Player] = {}
    for entrant in entrants:
        if (
            entrant.link
            and (other := seen.setdefault(club.person(entrant.link), entrant)) is not entrant
        ):
            raise Malformed(
                "{one} and {other} are the same player of this club. List each person once.",
                "players",
                one=other,
                other=entrant,
            )


def known_or_new(repo: Repository, name: str) -> ClubPlayer:
    try:
        return meant(repo, name)
    except NotFound:
        add(repo, [player := newcomer(name)])
        return player


def require_true_names(repo: Repository, seats: Iterable[Player]) -> None:
    """Keeps a member from sitting under another's name, to confirm or dispute as them."""
    for seat in seats:
        with suppress(Conflict):  # Namesakes are told apart by the id.
            named = called(repo, seat.label)
            if named and seat.link and repo.club.person(named.id) != repo.club.person(seat.link):
                raise NotAllowed("{name} is another player. Use each one's own name.", name=seat)


def require_not_erased(club: ClubState, *player_ids: str) -> None:
    if club.erased.intersection(map(club.person, player_ids)):
        raise Conflict("That player was erased. Add a new player instead.")
