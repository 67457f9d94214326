"""Which matches count in a league, by the log itself.

Access and bundles rest on this. A projection could lag, or have failed.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, select

from events.club.circuits import stages_played
from events.club.membership import Membership
from events.club.reports import outcome_of, when_played
from events.club.state import ClubState, League
from events.commands import club_states
from events.commands.replayed_matches import replaying
from events.commands.state_cache import cache_of
from events.commands.tables import matches
from events.formats.leaf import LeafReader
from events.league.outcomes import Outcome
from events.match.match import Match
from events.match.report import Report
from events.store import log

_BEGUN = select(*matches.c["id", "game", "position", "recorded"]).order_by(matches.c.position)
_REPLAYED_AT_ONCE = 200
_REPLACES_THE_START = b'"replace":1,'


class _Begun(NamedTuple):
    id: str
    game: str
    position: int
    recorded: int

    def may_count(self, membership: Membership) -> bool:
        """Its game and its import can rule it out, and that saves a replay."""
        return membership(Outcome(self.id, self.game, None, ()), self.position)

    def may_count_by_its_day(
        self, book: ClubState, membership: Membership, leaves: Sequence[bytes]
    ) -> bool:
        """Its start gives the day, unless a ruling replaces that event."""
        if any(_REPLACES_THE_START in leaf for leaf in leaves):
            return True
        played = msgspec.json.decode(leaves[0])["event"].get("played")
        day = when_played(book, played, self.recorded)
        return membership(Outcome(self.id, self.game, day, ()), self.position)

    def counted(self, book: ClubState, match: Match, membership: Membership) -> list[Outcome]:
        """Its outcome, if it counts."""
        outcome = outcome_of(book, self.id, self.recorded, Report(match))
        return membership.counted([(outcome, self.position)] if outcome else [])


def counting_it(
    connection: Connection, book: ClubState, league_ids: Collection[str], match_id: str
) -> list[League]:
    """Those of these leagues in which the match counts."""
    begun = _begun(connection, match_id)
    every = {id: Membership(book, book.leagues[id]) for id in sorted(league_ids)}
    if not (likely := [id for id in every if begun.may_count(every[id])]):
        return []
    leaves = log.leaves(connection, match_id)
    with suppress(ValueError):  # A damaged match counts nowhere, and must not show that it exists.
        if likely := [id for id in likely if begun.may_count_by_its_day(book, every[id], leaves)]:
            texts, cache = log.texts_of(connection, match_id), cache_of(connection.engine)
            with replaying(cache, match_id, leaves, texts, keep_ended=True) as match:
                return [book.leagues[id] for id in likely if begun.counted(book, match, every[id])]
    return []


def _begun(connection: Connection, match_id: str) -> _Begun:
    return _Begun(*connection.execute(_BEGUN.where(matches.c.id == match_id)).one())


def matches_of(
    connection: Connection, club_id: str, league_id: str, size: int, private: Collection[str] = ()
) -> list[str]:
    """A league's matches by the log's first `size` events. A tournament's include its final.

    A circuit's are those of its ended stages, except the `private` ones.
    """
    book = ClubState(
        leaf.event for leaf in club_states.recorded_between(connection, club_id, 0, size)
    )

    def of(id: str) -> Sequence[str]:
        if tournament := book.tournaments.get(id):
            return tournament.matches
        if ended := book.ended.get(id):
            return ended.matches
        return [outcome.match for outcome in outcomes_of(connection, book, club_id, id, size)]

    if league_id not in book.circuits:
        return list(of(league_id))
    stages = (one.match for one in stages_played(book, league_id) if one.match not in private)
    return list(dict.fromkeys(chain.from_iterable(map(of, stages))))


def outcomes_of(
    connection: Connection, book: ClubState, club_id: str, league_id: str, size: int
) -> list[Outcome]:
    """Those that count, in the order recorded. `book` is as the first `size` events leave it."""
    membership = Membership(book, book.leagues[league_id])
    query = _BEGUN.where(matches.c.club_id == club_id, matches.c.position <= size)
    every = (_Begun(*row) for row in connection.execute(query).all())
    likely = {begun.id: begun for begun in every if begun.may_count(membership)}
    counted = [
        outcome
        for id, leaves, texts in _streams(connection, list(likely))
        if likely[id].may_count_by_its_day(book, membership, leaves)
        for outcome in likely[id].counted(book, _replayed(leaves, texts, size), membership)
    ]
    return sorted(counted, key=lambda outcome: likely[outcome.match].position)


def _streams(
    connection: Connection, match_ids: list[str]
) -> Iterator[tuple[str, Sequence[bytes], dict[str, str]]]:
    for first in range(0, len(match_ids), _REPLAYED_AT_ONCE):
        yield from log.whole_streams(connection, match_ids[first : first + _REPLAYED_AT_ONCE])


def _replayed(leaves: Sequence[bytes], texts: dict[str, str], size: int) -> Match:
    reader = LeafReader(leaves[0], texts)
    return reader.replay([leaf for leaf in reader.read(leaves) if leaf.position <= size])
