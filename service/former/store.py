"""Released parts of the store and the projections."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from cachetools import LRUCache
from sqlalchemy import Connection, select

from events.commands import catalogue
from events.commands.open_matches import OpenMatch
from events.commands.replayed_matches import replaying
from events.commands.state_cache import StateCache
from events.commands.tables import leagues
from events.games import game_called
from events.match.game import Catalogue
from events.match.match import Match
from events.messages import Json
from projections.leagues.standings import league_matches

CARD, SHAPE = "card", "shape"


class OpenMatches:
    def __init__(self, most: int = 256) -> None:
        self._open: LRUCache[str, OpenMatch] = LRUCache(most)
        self._lock = threading.Lock()

    def take(self, match_id: str) -> OpenMatch | None:
        with self._lock:
            return self._open.pop(match_id, None)

    def put(self, match_id: str, match: OpenMatch) -> None:
        with self._lock:
            self._open[match_id] = match


class RunningMatches(StateCache):
    def replay(self, match_id: str, leaves: Sequence[bytes], texts: Mapping[str, str]) -> Match:
        with replaying(self, match_id, leaves, texts) as match:
            return match


def _catalogue_of(game: str) -> Catalogue:
    found = game_called(game).catalogue
    assert found
    return found


def cards(connection: Connection, club_id: str) -> dict[str, Json]:
    return catalogue.listing(connection, club_id, _catalogue_of("speedy-pickers"))


def shapes(connection: Connection, club_id: str) -> list[str]:
    return list(catalogue.listing(connection, club_id, _catalogue_of("jungle-speed")))


def add_card(connection: Connection, club_id: str, raw: Mapping[str, Any]) -> Json:
    return catalogue.add(connection, club_id, _catalogue_of("speedy-pickers"), raw)


def add_shape(connection: Connection, club_id: str, name: str) -> None:
    catalogue.add(connection, club_id, _catalogue_of("jungle-speed"), name)


def is_in_a_published_league(connection: Connection, match_id: str) -> bool:
    query = select(leagues.c.id).join(league_matches).where(leagues.c.published)
    return connection.scalar(query.where(league_matches.c.match_id == match_id)) is not None
