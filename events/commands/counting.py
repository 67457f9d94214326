"""Which matches count in a league, by the log itself.

Access and bundles rest on this. A projection could lag, or have failed.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState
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


class _Begun(NamedTuple):
    id: str
    game: str
    position: int
    recorded: int

    def may_count(self, membership: Membership) -> bool:
        """Its game and its import can rule it out, and that saves a replay."""
        return membership(Outcome(self.id, self.game, None, ()), self.position)

    def counts(self, book: ClubState, match: Match, memberships: Iterable[Membership]) -> bool:
        outcome = outcome_of(book, self.id, self.recorded, Report(match))
        logged = [(outcome, self.position)] if outcome else []
        return any(membership.counted(logged) for membership in memberships)


def counts_in_any(
    connection: Connection, book: ClubState, league_ids: Collection[str], match_id: str
) -> bool:
    begun = _Begun(*connection.execute(_BEGUN.where(matches.c.id == match_id)).one())
    every = (Membership(book, book.leagues[id]) for id in league_ids)
    if not (memberships := list(filter(begun.may_count, every))):
        return False
    stored = log.leaves(connection, match_id), log.texts_of(connection, match_id)
    with replaying(cache_of(connection.engine), match_id, *stored, keep_ended=True) as match:
        return begun.counts(book, match, memberships)


def matches_of(connection: Connection, club_id: str, league_id: str, size: int) -> list[str]:
    """A league's matches by the log's first `size` events. A tournament's include its final."""
    book = ClubState(
        leaf.event for leaf in club_states.recorded_between(connection, club_id, 0, size)
    )
    if tournament := book.tournaments.get(league_id):
        return tournament.matches
    membership = Membership(book, book.leagues[league_id])
    query = _BEGUN.where(matches.c.club_id == club_id, matches.c.position <= size)
    every = (_Begun(*row) for row in connection.execute(query).all())
    likely = {begun.id: begun for begun in every if begun.may_count(membership)}
    replayed = _replayed(connection, list(likely), size)
    return [id for id, match in replayed if likely[id].counts(book, match, [membership])]


def _replayed(
    connection: Connection, match_ids: list[str], size: int
) -> Iterator[tuple[str, Match]]:
    for first in range(0, len(match_ids), _REPLAYED_AT_ONCE):
        some = match_ids[first : first + _REPLAYED_AT_ONCE]
        for match_id, leaves, texts in log.whole_streams(connection, some):
            reader = LeafReader(leaves[0], texts)
            yield (
                match_id,
                reader.replay([one for one in reader.read(leaves) if one.position <= size]),
            )
