"""Finds the matches that count in a league by the log itself, because a projection could lag."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, select

from events.club.circuits import stages_played
from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState, League
from events.formats.leaf import LeafReader, replay
from events.league.outcomes import Outcome
from events.match.report import Report
from events.store import log, matches, schema
from events.store.log import Stream
from events.store.repository import Repository

_BEGUN = select(*schema.matches.c["id", "position", "recorded"]).order_by(schema.matches.c.position)
_REPLAYED_AT_ONCE = 200


def counting_it(repo: Repository, league_ids: Collection[str], match_id: str) -> Iterator[League]:
    """Yields those of these leagues in which the match counts."""
    club = repo.club
    (_, position, recorded) = repo.connection.execute(_BEGUN.filter_by(id=match_id)).one()
    with suppress(ValueError):  # A damaged match counts nowhere, and must not show that it exists.
        outcome = outcome_of(club, match_id, recorded, repo.shared([match_id], _report)[match_id])
        for league in map(club.leagues.__getitem__, sorted(league_ids)):
            if outcome and Membership(club, league).counted([(outcome, position)]):
                yield league


def _report(stream: Stream) -> Report:
    return Report(replay(stream.leaves, stream.texts))


def matches_of(
    repo: Repository, league_id: str, size: int, private: Collection[str] = ()
) -> list[str]:
    """Lists a league's matches by the log's first `size` events. A tournament's include its final.

    A circuit's are those of its ended stages, except the `private` ones.
    """
    then = Repository(repo.connection, repo.club_id)
    then.club = club = ClubState(leaf.event for leaf in repo.club_events_between(0, size))

    def of(id: str) -> Sequence[str]:
        if fixed := club.tournaments.get(id) or club.ended.get(id):
            return fixed.matches
        return [outcome.match for outcome in outcomes_of(then, id, size)]

    if league_id not in club.circuits:
        return list(of(league_id))
    stages = (one.match for one in stages_played(club, league_id) if one.match not in private)
    return list(dict.fromkeys(chain.from_iterable(map(of, stages))))


def outcomes_of(repo: Repository, league_id: str, size: int) -> list[Outcome]:
    """Gives those that count by the first `size` events, in the order recorded."""
    club, logged = repo.club, []
    for begun, report in replayed_near(repo, club.leagues[league_id], size):
        if outcome := outcome_of(club, begun.id, begun.recorded, report):
            logged.append((outcome, begun.position))
    return Membership(club, club.leagues[league_id]).counted(logged)


def replayed_near(
    repo: Repository, league: League, size: int, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Any, Report]]:
    """Replays each match that may count in the league, as the first `size` events leave it."""
    own, near = schema.matches.c, matches.near_a_league(repo.club, repo.club_id, league)
    rows = repo.connection.execute(_BEGUN.where(near, own.position <= size, *conditions)).all()
    for at in range(0, len(rows), _REPLAYED_AT_ONCE):
        some = {row.id: row for row in rows[at : at + _REPLAYED_AT_ONCE]}
        streams = {stream.id: stream for stream in log.whole_streams(repo.connection, some)}
        for id, row in some.items():
            reader = LeafReader.of(streams[id].leaves[0], streams[id].texts)
            leaves = [leaf for leaf in reader.read(streams[id].leaves) if leaf.position <= size]
            yield row, Report(reader.replay(leaves))
