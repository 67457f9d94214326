"""How each of a club's games is played, going by its latest match."""

from collections import defaultdict

from sqlalchemy import func, select

from events.club.game_list import PlayedAs, listed_name
from events.games import game_key
from events.store.repository import Repository
from events.store.schema import matches
from projections.matches.placings import placings


def played_as(repo: Repository) -> dict[str, PlayedAs]:
    """Gives it by the key of each game that has been played."""
    own = matches.c.club_id == repo.club_id
    latest = select(func.max(matches.c.position)).where(own).group_by(matches.c.game)
    query = select(matches.c.game, placings.c.side).join_from(matches, placings)
    query = query.where(own, matches.c.position.in_(latest)).order_by(matches.c.position)
    sides: defaultdict[str, set[int]] = defaultdict(set)
    for spelt, side in repo.connection.execute(query):
        sides[spelt] |= set() if side is None else {side}
    names = {spelt: listed_name(repo.club.games, spelt) for spelt in sides}
    return {game_key(names[spelt]): PlayedAs.with_sides(len(own)) for spelt, own in sides.items()}
